#pragma once

#include <algorithm>

#include "sim/fabric/partition.hpp"

// The sender's side of flow control: who may send, who waits for room, and for how long.
namespace weir {

/// Blocked time that is not yet in `blocking.total`.
inline Time unsettled_blocking(const Output& output, const Blocking& blocking, Time now) {
    if (output.starved == 0) return {};
    return std::max(now - std::max(blocking.since, output.busy_until), Time{});
}

/// Must come before any change to a starved output's `starved` or `busy_until`.
inline void settle_blocking(Partition& partition, LinkId link) {
    Blocking& blocking = partition.state.blocking[link];
    blocking.total += unsettled_blocking(partition.state.outputs[link], blocking, partition.now);
    blocking.since = partition.now;
}

inline void set_starved(Partition& partition, ChannelId id, bool starved) {
    Gate& gate = partition.gate(id);
    if (gate.starved == starved) return;
    settle_blocking(partition, id.link());
    gate.starved = starved;
    partition.state.outputs[id.link()].starved ^= id.bit();
}

/// For a channel that is sending: says whether it has a unit and room for it. If only room is lacking, the
/// next credit will ask again.
inline bool can_send(Partition& partition, const Channel& channel) {
    if (channel.present == 0) return false;
    if (partition.gate(channel.output).credits >= partition.unit(channel)) [[likely]]
        return true;
    set_starved(partition, channel.output, true);
    return false;
}

inline void offer_to_link(Partition& partition, ChannelId id) {
    if (!can_send(partition, partition.channel(id))) return;
    partition.state.inputs[id.link()].ready |= id.bit();
    partition.stir_input(id.link());
}

inline void take_credit(Partition& partition, ChannelId id, Flits flits) {
    Gate& gate = partition.gate(id);
    gate.credits += flits;
    if (!gate.starved) [[likely]]
        return;
    if (gate.holder.exists()) {
        set_starved(partition, id, false);
        offer_to_link(partition, gate.holder);
    } else {
        partition.stir_lane(partition.lane_of(id));
    }
}

}  // namespace weir
