#pragma once

#include <span>

#include "sim/fabric/partition.hpp"

// The phases of an instant, in order, and what they call of each other.
namespace weir {

/// events.cpp. Moves the clock to the next instant, and returns false if there is none before `end`.
bool apply_next_events(Partition& partition, Time end);
/// node_buffers.cpp
void ring_alarms(Partition& partition);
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

/// Has the lane looked at again when the tail that is leaving by `channel` has left.
inline void wake_when_free(Partition& partition, Lane& lane, ChannelId channel) {
    if (lane.waking) return;
    lane.waking = true;
    partition.agenda.schedule(EventKind::channel_free, partition.state.outputs[channel.link()].busy_until,
                              {channel});
}

}  // namespace weir
