#pragma once

#include <algorithm>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/lane_queue.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {

/// The flits of room that a packet must see in a channel to win it.
inline Flits room_to_win(const LinkType& type, LaneId lane, Flits packet, bool wormhole, Choice choice) {
    if (type.role == Role::to_node) return packet;
    // An adaptive channel that is handed on sooner can deadlock a correct routing.
    if (choice == Choice::open) return std::min(packet, type.buffer);
    // With one channel there is nothing to choose, so the packet waits for room as its holder. That keeps the
    // allocation delay out of the credit's way back.
    return wormhole || std::has_single_bit(type.channels_of_lane[lane.index()]) ? 0 : packet;
}

/// Hands out one lane's channels at one instant.
class LaneAward {
public:
    LaneAward(Partition& partition, LaneId id)
        : partition_(partition),
          id_(id),
          lane_(partition.lane(id)),
          output_(partition.state.outputs[id.link()]),
          type_(*output_.type),
          unheld_(type_.channels_of_lane[id.index()] & ~output_.held),
          leaving_(partition.now < output_.busy_until ? output_.leaving & unheld_ : 0) {}

    [[nodiscard]] Flits room(ChannelId channel) const {
        return type_.role == Role::to_node ? lane_.room : partition_.gate(channel).credits;
    }

    /// The next free channel in turn that `waiter` may win, if any.
    [[nodiscard]] ChannelId channel_for(ChannelId waiter, Choice choice) const {
        const Flits needed =
            room_to_win(type_, id_, partition_.channel(waiter).remaining, partition_.wormhole, choice);
        ChannelId full;
        for (ChannelMask free = unheld_ & ~leaving_; free != 0;) {
            const ChannelId channel{id_.link(), next_in_turn(free, lane_.last_channel)};
            if (room(channel) >= std::max(needed, Flits{1})) return channel;
            if (needed == 0 && !full.exists()) full = channel;
            free &= ~channel.bit();
        }
        return full;
    }

    void grant(ChannelId waiter, ChannelId won) {
        Channel& channel = partition_.channel(waiter);
        set_starved(partition_, won, false);
        partition_.gate(won).holder = waiter;
        output_.held |= won.bit();
        unheld_ &= ~won.bit();
        lane_.last_channel = static_cast<std::uint8_t>(won.index());
        if (type_.role == Role::to_node) lane_.room -= channel.remaining;
        channel.output = won;
        const Time delay = partition_.state.inputs[waiter.link()].type->allocation_delay;
        if (delay > Time{}) {
            channel.stage = Stage::allocating;
            partition_.calendar.schedule(partition_.now + delay, {waiter, 0, Event::Kind::allocated});
        } else {
            channel.stage = Stage::sending;
            offer_to_link(partition_, waiter);
        }
    }

    /// Nobody passes the first in the queue, or small packets would starve a large one.
    bool serve_first() {
        if (!lane_.first.exists()) return false;
        const ChannelId won = channel_for(lane_.first, Choice::committed);
        if (won.exists()) grant(LaneQueue{partition_, id_}.pop(), won);
        return won.exists();
    }

    /// Somebody is left waiting: has the lane stirred when room or a channel comes free.
    void await() {
        mark_starved(unheld_ & ~leaving_, true);
        if (leaving_ != 0) wake_when_free(partition_, lane_, {id_.link(), lowest_channel(leaving_)});
    }

    void stop_waiting() {
        if (lane_.starved) mark_starved(unheld_, false);
    }

private:
    void mark_starved(ChannelMask channels, bool starved) {
        lane_.starved = starved && channels != 0;
        for (; channels != 0; channels &= channels - 1) {
            set_starved(partition_, {id_.link(), lowest_channel(channels)}, starved);
        }
    }

    Partition& partition_;
    LaneId id_;
    Lane& lane_;
    Output& output_;
    const LinkType& type_;
    ChannelMask unheld_;
    ChannelMask leaving_;
};

}  // namespace weir
