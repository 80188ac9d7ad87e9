#pragma once

#include <vector>

#include "sim/fabric/partition.hpp"

// The phases of an instant after its events, in order, and what they call of each other.
namespace weir {

/// node_buffers.cpp
void serve_nodes(Partition& partition);
/// open_choice.cpp
void award_open_choices(Partition& partition);
/// channel_award.cpp
void award_channels(Partition& partition);
/// link_award.cpp
void award_links(Partition& partition);

/// Routes the packet that has reached the front of a channel, and has it wait for an output channel.
void request_channel(Partition& partition, ChannelId id);
/// Every lane that the routing offers to the packet at the front of a channel.
void list_options(const Partition& partition, ChannelId id, std::vector<Hop>& hops,
                  std::vector<Option>& options);

/// A packet has been put in a channel.
inline void packet_joined(Partition& partition, ChannelId id) {
    Channel& channel = partition.channel(id);
    if (channel.stage != Stage::empty) return;
    const Input& input = partition.state.inputs[id.link()];
    if (input.last_sent == id.index() && partition.now < input.busy_until) {
        channel.stage = Stage::advancing;
        partition.calendar.schedule(input.busy_until, {id, 0, Event::Kind::front});
    } else {
        request_channel(partition, id);
    }
}

/// Has the lane looked at again when the tail that is leaving by `channel` has left.
inline void wake_when_free(Partition& partition, Lane& lane, ChannelId channel) {
    if (lane.waking) return;
    lane.waking = true;
    partition.calendar.schedule(partition.state.outputs[channel.link()].busy_until,
                                {channel, 0, Event::Kind::channel_free});
}

}  // namespace weir
