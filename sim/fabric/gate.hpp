#pragma once

#include <algorithm>

#include "sim/fabric/partition.hpp"

// The sender's side of flow control: who may send, who waits for room, and for how long.
namespace weir {

/// Blocked time that is not yet in `blocking.total`.
inline Time unsettled_blocking(const Output& output, const Blocking& blocking, Time now) {
    if (output.starved_channels == 0) return {};
    return std::max(now - std::max(blocking.since, output.busy_until), Time{});
}

/// Must come before any change to a starved output's `starved_channels` or `busy_until`.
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
    std::uint8_t& channels = partition.state.outputs[id.link()].starved_channels;
    channels = static_cast<std::uint8_t>(starved ? channels + 1 : channels - 1);
}

/// For a channel that is sending: says whether it has a unit and room for it. If only room is lacking, the
/// next credit will ask again.
[[gnu::always_inline]] inline bool can_send(bool has_unit, Partition& partition, const Channel& channel, const Gate& gate) {
    if (both(has_unit, gate.credits < partition.unit(channel))) [[unlikely]] {
        set_starved(partition, channel.output, true);
        return false;
    }
    return has_unit;
}

[[gnu::always_inline]] inline void offer_to_link_if(bool has_unit, Partition& partition, ChannelId id, const Channel& channel) {
    const bool ready = can_send(has_unit, partition, channel, partition.gate(channel.output));
    partition.state.inputs[id.link()].ready |= static_cast<ChannelMask>(ready) << id.index();
    partition.stir_input_if(ready, id.link());
}

/// The head is there, so there is a unit.
[[gnu::always_inline]] inline void start_sending(Partition& partition, ChannelId id) {
    Channel& channel = partition.channel(id);
    channel.stage = Stage::sending;
    offer_to_link_if(true, partition, id, channel);
}

[[gnu::always_inline]] inline void take_credit(Partition& partition, ChannelId id, Flits flits) {
    Gate& gate = partition.gate(id);
    gate.credits += flits;
    if (!gate.starved) [[likely]]
        return;
    if (gate.holder.exists()) {
        set_starved(partition, id, false);
        offer_to_link_if(true, partition, gate.holder, partition.channel(gate.holder));
    } else {
        partition.stir_lane(partition.lane_of(id));
    }
}

}  // namespace weir
