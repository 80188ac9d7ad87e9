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

/// Makes the moves in `partition.moves`. Each bit of `sorts` names a list that has some.
void transmit(Partition& partition, std::uint64_t sorts);
/// Routes the packet that has reached the front of a channel, and has it wait for an output channel.
void request_channel(Partition& partition, ChannelId id);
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
        request_channel(partition, id);
    }
}

/// Has the lane looked at again when the tail that is leaving by `channel` has left.
inline void wake_when_free(Partition& partition, Lane& lane, ChannelId channel) {
    if (lane.waking) return;
    lane.waking = true;
    partition.agenda.schedule(EventKind::channel_free, partition.state.outputs[channel.link()].busy_until, {channel}); }

/// Has an input try for a link again at `at`, unless it will by then anyway.
[[gnu::always_inline]] inline void wake_input_if(bool wanted, Partition& partition, EventKind kind, LinkId link, Time at) {
    Time& wake_at = partition.state.inputs[link].wake_at;
    const bool needed = both(wanted, either(wake_at <= partition.now, wake_at > at));
    wake_at = select(needed, at, wake_at);
    partition.agenda.schedule_if(needed, kind, at, {{link, 0}});
}

}  // namespace weir
