#pragma once

#include <algorithm>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/lane_queue.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {

/// The flits of room that a packet must see in a channel to win it.
inline Flits room_to_win(const LinkType& type, const Lane& lane, Flits packet, bool wormhole, Choice choice) { const bool to_node = type.role == Role::to_node;
    // An adaptive channel that is handed on sooner can deadlock a correct routing.
    if (choice == Choice::open && !to_node) return std::min(packet, type.buffer);
    // With one channel there is nothing to choose, so the packet waits for room as its holder. That keeps the
    // allocation delay out of the credit's way back.
    return select(both(!to_node, either(wormhole, lane.has_one_channel)), Flits{0}, packet);
}

/// Hands out one lane's channels at one instant.
class LaneAward {
public:
    LaneAward(Partition& partition, LaneId id)
        : partition_(partition),
          id_(id),
          lane_(partition.lane(id)),
          output_(partition.state.outputs[id.link()]),
          leaving_(lane_.unheld & static_cast<ChannelMask>(both(partition.now < output_.busy_until, output_.leaving != Output::nothing)) << output_.leaving % 64) {}

    [[nodiscard]] Flits room(ChannelId channel) const {
        return select(output_.to_node, lane_.room, partition_.gate(channel).credits);
    }

    /// The next free channel in turn that `waiter` may win, if any.
    [[nodiscard, gnu::always_inline]] ChannelId channel_for(ChannelId waiter, Choice choice) const {
        const Flits needed =
            room_to_win(partition_.type(output_), lane_, partition_.channel(waiter).remaining, partition_.wormhole, choice);
        ChannelId full;
        for (ChannelMask free = lane_.unheld & ~leaving_; free != 0;) {
            const ChannelId channel{id_.link(), next_in_turn(free, lane_.last_channel)};
            if (room(channel) >= std::max(needed, Flits{1})) return channel;
            if (needed == 0 && !full.exists()) full = channel;
            free &= ~channel.bit();
        }
        return full;
    }

    [[gnu::always_inline]] void grant(ChannelId waiter, ChannelId won) {
        Channel& channel = partition_.channel(waiter);
        if (partition_.gate(won).starved) set_starved(partition_, won, false);
        partition_.gate(won).holder = waiter;
        ++output_.holders;
 lane_.unheld &= ~won.bit();
        lane_.last_channel = static_cast<std::uint8_t>(won.index());
        lane_.room -= select(output_.to_node, channel.remaining, Flits{0});
        channel.output = won;
channel.next_unit |= static_cast<Sort>(static_cast<Sort>(output_.to_node) * sorts::to_node);
        const Time delay = partition_.type(partition_.state.inputs[waiter.link()]).allocation_delay;
        if (delay > Time{}) {
            channel.stage = Stage::allocating;
            partition_.agenda.schedule(EventKind::allocated, partition_.now + delay, {waiter});
        } else {
            offer_to_link(partition_, waiter, channel);
        }
    }

    /// Nobody passes the first in the queue, or small packets would starve a large one.
    [[gnu::always_inline]] bool serve_first() {
        if (!lane_.first.exists()) return false;
        const ChannelId won = channel_for(lane_.first, Choice::committed);
        if (won.exists()) grant(LaneQueue{partition_, id_}.pop(), won);
        return won.exists();
    }

    /// Somebody is left waiting: has the lane stirred when room or a channel comes free.
    void await() {
        mark_starved(lane_.unheld & ~leaving_, true);
        if (leaving_ != 0) wake_when_free(partition_, lane_, {id_.link(), lowest_bit(leaving_)});
    }

    void stop_waiting() {
        if (lane_.starved) mark_starved(lane_.unheld, false);
    }

private:
    void mark_starved(ChannelMask channels, bool starved) {
        lane_.starved = starved && channels != 0;
        for (; channels != 0; channels &= channels - 1) {
            set_starved(partition_, {id_.link(), lowest_bit(channels)}, starved);
        }
    }

    Partition& partition_;
    LaneId id_;
    Lane& lane_;
    Output& output_;
    
    ChannelMask leaving_;
};

}  // namespace weir
