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

[[gnu::noinline]] inline void set_starved(Partition& partition, ChannelId id, bool starved) {
    Gate& gate = partition.gate(id);
    gate.awaited = starved;
    if (gate.starved == starved) return;
    settle_blocking(partition, id.link());
    gate.starved = starved;
    Small& channels = partition.state.outputs[id.link()].starved_channels;
    channels = static_cast<Small>(starved ? channels + 1 : channels - 1);
}

/// The channel has too few credits for its next unit. It starves the link only once it has that unit.
[[gnu::noinline]] inline void stall(Partition& partition, Channel& channel) {
    channel.stage = Stage::stalled;
    if (channel.present > 0) set_starved(partition, channel.output, true);
    channel.gate->awaited = true;
    if (partition.lends) partition.stir_pool(channel.output.link());
}

[[gnu::always_inline]] inline void make_ready_if(bool wanted, Partition& partition, ChannelId id) {
    partition.state.inputs[id.link()].ready |= static_cast<ChannelMask>(wanted) << id.index();
    partition.stir_input_if(wanted, id.link());
}

/// For a channel that holds an output channel, and has sat out the allocation delay.
[[gnu::always_inline]] inline void offer_to_link(Partition& partition, ChannelId id, Channel& channel) {
    if (channel.gate->credits < partition.unit(channel)) [[unlikely]] {
        stall(partition, channel);
    } else {
        channel.stage = Stage::sending;
        make_ready_if(channel.present > 0, partition, id);
    }
}

[[gnu::always_inline]] inline void body_joined(Partition& partition, ChannelId id, const Channel& channel) {
    if (channel.stage == Stage::stalled) [[unlikely]] {
        set_starved(partition, channel.output, true);
    }
    make_ready_if(both(channel.present == 1, channel.stage == Stage::sending), partition, id);
}

[[gnu::always_inline]] inline void take_credit(Partition& partition, ChannelId id, Flits flits) {
    Gate& gate = partition.gate(id);
    gate.credits += flits;
    if (!gate.awaited) [[likely]] {
        return;
    }
    if (gate.holder.exists()) {
        set_starved(partition, id, false);
        offer_to_link(partition, gate.holder, partition.channel(gate.holder));
    } else {
        partition.stir_lane(partition.lane_of(id));
    }
}

}  // namespace weir
