#pragma once

#include <algorithm>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/lane_queue.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {

/// The flits of room that the first in a lane's queue must see in a channel to win it.
inline Flits room_to_win(const Lane& lane, Flits packet) { return lane.needs_room ? packet : 0; }

/// The same for a packet that is choosing. An adaptive channel that is handed on sooner can deadlock a
/// correct routing.
inline Flits room_to_choose(const Partition& partition, const LinkType& type, Flits packet) {
    const bool may_be_too_long =
        partition.wormhole && partition.mechanisms.counts_credits() && type.buffer > 0;
    return may_be_too_long ? std::min(packet, type.buffer) : packet;
}

/// What a lane's bubble adds to either: the room that a packet from `from` must see if the lane is in a ring.
inline Flits room_in_ring(const Partition& partition, ChannelId from, LaneId lane) {
    const Network& network = partition.network;
    if (!partition.mechanisms.has_bubbles) return 0;
    const bool is_in_ring = network.type(from.link()).slot > 0 &&
                            network.straight_on(from.link()) == lane.link() &&
                            partition.lane_of(from).index() == lane.index();
    return network.type(lane.link()).slot * (is_in_ring ? 1 : 2);
}

/// Hands out one lane's channels at one instant.
class LaneAward {
public:
    [[gnu::always_inline]] LaneAward(Partition& partition, LaneId id)
        : LaneAward(partition, id, partition.lane(id)) {}
    [[gnu::always_inline]] LaneAward(Partition& partition, LaneId id, Lane& lane)
        : partition_(partition),
          id_(id),
          lane_(lane),
          output_(partition.state.outputs[id.link()]),
          gates_(&partition.gate({id.link(), 0})),
          leaving_(lane_.unheld & static_cast<ChannelMask>(both(partition.now < output_.busy_until,
                                                                output_.leaving != Output::nothing))
                                      << output_.leaving % 64) {}

    [[nodiscard]] Flits room(std::uint32_t channel) const {
        return std::min(lane_.room, gates_[channel].credits);
    }

    /// The next free channel in turn that has the room, if any. Of channels that need none, one with some
    /// comes first.
    [[nodiscard, gnu::always_inline]] ChannelId channel_with(Flits needed) const {
        const ChannelMask free = lane_.unheld & ~leaving_;
        for (ChannelMask rest = free; rest != 0;) {
            const std::uint32_t channel = next_in_turn(rest, lane_.last_channel);
            if (room(channel) >= std::max(needed, Flits{1})) [[likely]] {
                return {id_.link(), channel};
            }
            rest &= ~(ChannelMask{1} << channel);
        }
        return needed == 0 && free != 0 ? ChannelId{id_.link(), next_in_turn(free, lane_.last_channel)}
                                        : ChannelId{};
    }

    [[gnu::always_inline]] void grant(ChannelId waiter, Channel& channel, ChannelId won) {
        Gate& gate = gates_[won.index()];
        const Time delay = partition_.timing(partition_.state.inputs[waiter.link()]).allocation_delay;
        const auto to_node = static_cast<Flits>(output_.to_node);
        gate.holder = waiter;
        ++output_.holders;
        lane_.unheld &= ~won.bit();
        lane_.last_channel = static_cast<Small>(won.index());
        lane_.room -= to_node * channel.remaining;
        channel.output = won;
        channel.gate = &gate;
        channel.next_unit |= static_cast<Sort>(to_node * sorts::to_node);
        if (gate.starved) [[unlikely]]
            set_starved(partition_, won, false);
        if (delay > Time{}) {
            channel.stage = Stage::allocating;
            partition_.agenda.schedule(EventKind::allocated, partition_.now + delay,
                                       {waiter, std::bit_cast<std::uint32_t>(won)});
        } else {
            offer_to_link(partition_, waiter, channel);
        }
    }

    /// Nobody passes the first in the queue, or small packets would starve a large one.
    [[gnu::always_inline]] bool serve_first() {
        const ChannelId first = lane_.first;
        if (!first.exists()) return false;
        Channel& channel = partition_.channel(first);
        const ChannelId won = channel_with(room_to_win(lane_, channel.remaining));
        if (!won.exists()) return false;
        LaneQueue{partition_, id_, lane_}.pop();
        grant(first, channel, won);
        return true;
    }

    /// As `serve_first` until it fails, where there are bubbles. Packets are charged alike in a ring, so one
    /// that is in it may pass those that wait to enter, and must, or the ring could stop.
    void serve_with_bubbles();

    /// A free channel that has the room, or can draw it from its port's pool.
    [[nodiscard]] ChannelId channel_affording(Flits needed) const;

    /// Somebody is left waiting: has the lane stirred when room or a channel comes free.
    [[gnu::always_inline]] void await() {
        mark_starved(lane_.unheld & ~leaving_, true);
        if (leaving_ != 0) wake_when_free(partition_, lane_, {id_.link(), lowest_bit(leaving_)});
    }

    [[gnu::always_inline]] void stop_waiting() {
        if (lane_.starved) mark_starved(lane_.unheld, false);
    }

private:
    [[gnu::always_inline]] void mark_starved(ChannelMask channels, bool starved) {
        lane_.starved = starved && channels != 0;
        for (; channels != 0; channels &= channels - 1) {
            set_starved(partition_, {id_.link(), lowest_bit(channels)}, starved);
        }
    }

    Partition& partition_;
    LaneId id_;
    Lane& lane_;
    Output& output_;
    Gate* gates_;
    ChannelMask leaving_;
};

}  // namespace weir
