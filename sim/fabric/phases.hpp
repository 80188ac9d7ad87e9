#pragma once

#include <vector>

#include "sim/fabric/partition.hpp"

// The phases of an instant, in order, and what they call of each other.
namespace weir {

/// events.cpp
void apply_events(Partition& partition);
/// node_buffers.cpp
void serve_nodes(Partition& partition);
/// channel_award.cpp
void join_queues(Partition& partition);
/// open_choice.cpp
void award_open_choices(Partition& partition);
/// channel_award.cpp
void award_channels(Partition& partition);
/// link_award.cpp
void award_links(Partition& partition);

/// Makes moves that are all of one sort.
void transmit(Partition& partition, Sort sort, std::span<const Move> moves);
/// Routes the packet that has reached the front of a channel, and has it wait for an output channel.
void request_channel(Partition& partition, ChannelId id, Channel& channel);
/// Every lane that the routing offers to the packet at the front of a channel.
void list_options(const Partition& partition, ChannelId id, std::vector<Hop>& hops,
                  std::vector<Option>& options);

/// A packet has been put in a channel.
[[gnu::always_inline]] inline void packet_joined(Partition& partition, ChannelId id, Channel& channel) {
    if (channel.stage != Stage::empty) return;
    const Input& input = partition.state.inputs[id.link()];
    if (both(input.last_sent == id.index(), partition.now < input.busy_until)) {
        channel.stage = Stage::advancing;
        partition.agenda.schedule(EventKind::front, input.busy_until, {id});
    } else {
        request_channel(partition, id, channel);
    }
}

/// Has the lane looked at again when the tail that is leaving by `channel` has left.
inline void wake_when_free(Partition& partition, Lane& lane, ChannelId channel) {
    if (lane.waking) return;
    lane.waking = true;
    partition.agenda.schedule(EventKind::channel_free, partition.state.outputs[channel.link()].busy_until, {channel}); }

/// For `input_free` and `retry`.
inline Event stir_event(Move likely) { return {likely.from, std::bit_cast<std::uint32_t>(likely.to)}; }

}  // namespace weir
