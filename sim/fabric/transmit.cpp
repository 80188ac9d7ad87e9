#include <algorithm>
#include <utility>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {
namespace {

/// Moves units from input channels onto the links that they have won. They are alike in the timings of both
/// links, and it takes as many as are alike in size, since those share all their times.
template <Sort sort>
class Transmission {
public:
    [[gnu::always_inline]] Transmission(Partition& partition, const Move& first)
        : partition_(partition),
          now_(partition.now),
          in_(partition.timing(*first.input)),
          out_(partition.timing(*first.output)),
          flits_(is_whole ? first.channel->remaining : 1),
          duration_(out_.flit_time * flits_),
          // An input is read at its own link's speed even for a slower output, or a fast trunk could never be
          // filled.
          input_free_(now_ + std::min(in_.flit_time, out_.flit_time) * flits_),
          crossing_((out_.store_and_forward ? duration_ : Time{}) + out_.latency + out_.switch_latency) {}

    /// Returns how many of `moves` it has made.
    [[gnu::always_inline]] std::size_t run(std::span<const Move> moves) {
        Event* const rooms =
            from_node && !is_tail ? nullptr : partition_.agenda.drafts(room_kind, moves.size());
        Event* const units =
            to_node && !is_tail ? nullptr : partition_.agenda.drafts(unit_kind, moves.size());
        const Event* const wakes = next_wake_ = partition_.agenda.drafts(EventKind::input_free, moves.size());
        std::size_t made = 0;
        for (; made < moves.size(); ++made) {
            const Move& move = moves[made];
            if (is_whole && move.channel->remaining != flits_) break;
            occupy(move);
            const PacketId packet = send(move);
            if (!from_node || is_tail) rooms[made] = {move.from, flits_};
            if (!to_node || is_tail) units[made] = {move.to, packet};
        }
        partition_.agenda.schedule_drafts(EventKind::input_free, input_free_,
                                          static_cast<std::size_t>(next_wake_ - wakes));
        if (!from_node) note_departures(moves.first(made));
        tell_other_ends(moves.first(made));
        return made;
    }

private:
    static constexpr bool is_head = (sort & sorts::head) != 0;
    static constexpr bool is_tail = (sort & sorts::tail) != 0;
    static constexpr bool is_whole = is_head && is_tail;
    static constexpr bool from_node = (sort & sorts::from_node) != 0;
    static constexpr bool to_node = (sort & sorts::to_node) != 0;
    /// A node's room comes back with the whole packet's tail, and it has no use for part of a packet, so the
    /// other flits make no event there.
    static constexpr EventKind room_kind = from_node ? EventKind::output_room : EventKind::credit;
    static constexpr EventKind kind_at_switch = is_head ? EventKind::head : EventKind::body;
    static constexpr EventKind unit_kind = to_node ? EventKind::delivery : kind_at_switch;
    static constexpr bool takes_packet = to_node ? is_tail : is_head;

    [[gnu::always_inline]] void occupy(const Move& move) {
        Input& input = *move.input;
        Output& output = *move.output;
        if (output.starved_channels != 0) [[unlikely]] {
            settle_blocking(partition_, move.to.link());
        }
        output.busy_until = now_ + duration_;
        output.busy += duration_;
        output.best_bid = Output::no_bid;
        output.last_winner = move.from.link();
        output.leaving = static_cast<Small>(is_tail ? move.to.index() : Output::nothing);
        input.busy_until = input_free_;
        input.last_sent = static_cast<Small>(move.from.index());
    }

    /// Returns the packet, if it goes with this unit.
    [[gnu::always_inline]] PacketId send(const Move& move) {
        Channel& channel = *move.channel;
        Input& input = *move.input;
        Gate& gate = *channel.gate;
        const Flits present = channel.present -= flits_;
        const Flits remaining = channel.remaining -= flits_;
        channel.missed_turns = 0;
        channel.next_unit =
            static_cast<Sort>((sort & ~(sorts::head | sorts::tail)) | (remaining == 1 ? sorts::tail : 0));
        if (!to_node) gate.credits -= flits_;
        if (is_head) stamp(move, partition_.packets[channel.packets.front]);
        const PacketId packet = takes_packet ? partition_.packets.pop(channel.packets) : 0;
        if (is_tail && to_node) stamp_for_node(move, partition_.packets[packet]);
        bool goes_on = !is_tail && present > 0;
        if (is_tail) {
            release(move, channel, gate);
        } else if (!to_node && gate.credits == 0) [[unlikely]] {
            stall(partition_, channel);
            goes_on = false;
        }
        input.ready ^= static_cast<ChannelMask>(!goes_on) << move.from.index();
        *next_wake_ = {move.from};
        next_wake_ += static_cast<std::size_t>(input.ready != 0);
        return packet;
    }

    /// Putting a departure off matters only if the port could set a new peak meanwhile.
    [[gnu::always_inline]] void note_departures(std::span<const Move> made) {
        Line<Event>& line = partition_.departures[in_.pipeline];
        Event* const put_off = line.events().drafts(made.size());
        const std::int64_t pipeline_flits = in_.pipeline_flits;
        std::size_t count = 0;
        for (const Move& move : made) {
            Input& input = *move.input;
            const bool matters = input.held + pipeline_flits > input.peak;
            input.held -= select(matters, Flits{0}, flits_);
            put_off[count] = {move.from, flits_};
            count += static_cast<std::size_t>(matters);
        }
        if (count == 0) return;
        if (line.latest() != now_ + in_.switch_latency) line.start_run(now_ + in_.switch_latency);
        line.events().keep_drafts(count);
    }

    [[gnu::always_inline]] void stamp(const Move& move, Packet& packet) {
        packet.wire += crossing_ + in_.allocation_delay;
        if (partition_.mixed_speeds) {
            packet.slowest = std::max(packet.slowest, out_.speed);
            const Time held_back = (in_.flit_time - out_.flit_time) * flits_ - in_.head_start;
            if (!in_.store_and_forward) packet.wire += std::max(held_back, Time{});
        }
        if (from_node) {
            packet.injected = now_;
            partition_.buffers(move.from.link() - partition_.network.links, move.from.index()).leaving =
                packet.flits;
        } else {
            ++packet.hops;
        }
    }

    [[gnu::always_inline]] void stamp_for_node(const Move& move, Packet& packet) {
        ensure(partition_.network.link_to[packet.destination] == move.to.link(),
               "a routing leaves the network only at the destination");
        packet.wire += duration_ + partition_.network.flit_times[packet.slowest] * (packet.flits - flits_);
    }

    [[gnu::always_inline]] void release(const Move& move, Channel& channel, Gate& gate) {
        gate.holder = {};
        --move.output->holders;
        Lane& lane = partition_.lane(partition_.lane_of(move.to));
        lane.unheld |= move.to.bit();
        if (lane.first.exists() || lane.watched) wake_when_free(partition_, lane, move.to);
        const bool has_more = !channel.packets.empty();
        channel.stage = has_more ? Stage::advancing : Stage::empty;
        partition_.agenda.schedule_if(has_more, EventKind::front, input_free_, {move.from});
    }

    [[gnu::always_inline]] void tell_other_ends(std::span<const Move> made) {
        if (is_head)
            (from_node ? partition_.counts.injected : partition_.counts.packet_hops) += std::ssize(made);
        if (!from_node) {
            const Time last_flit_starts = now_ + duration_ - out_.flit_time;
            if (partition_.is_plain) [[likely]] {
                partition_.post_drafts(room_kind, last_flit_starts + in_.credit_time, made.size());
            } else {
                return_room(partition_, made, flits_, last_flit_starts);
            }
            partition_.counts.flit_hops += std::ssize(made) * flits_;
        } else if (is_tail) {
            partition_.agenda.schedule_drafts(room_kind, input_free_, made.size());
        }
        if (!to_node) {
            partition_.post_drafts(unit_kind, now_ + crossing_, made.size());
        } else if (is_tail) {
            partition_.agenda.schedule_drafts(unit_kind, now_ + duration_ + out_.latency, made.size());
        }
    }

    Partition& partition_;
    Time now_;
    const LinkTiming& in_;
    const LinkTiming& out_;
    Flits flits_;
    Time duration_;
    Time input_free_;
    Time crossing_;  ///< From starting to leave until it may leave the next switch
    Event* next_wake_ = nullptr;
};

std::span<const Move> timed_like_first(std::span<const Move> moves) {
    const auto differs = [&](const Move& move) {
        return move.input->timing != moves.front().input->timing ||
               move.output->timing != moves.front().output->timing;
    };
    return {moves.begin(), std::ranges::find_if(moves, differs)};
}

template <Sort sort>
void transmit_sort(Partition& partition, std::span<const Move> moves) {
    if (moves.size() == 1) {
        // A copy of the loop for one move has none of its overhead.
        Transmission<sort>{partition, moves.front()}.run(moves.first(1));
        return;
    }
    while (!moves.empty()) {
        std::span<const Move> alike = partition.sorts_are_timed_alike ? moves : timed_like_first(moves);
        moves = moves.subspan(alike.size());
        while (!alike.empty()) alike = alike.subspan(Transmission<sort>{partition, alike.front()}.run(alike));
    }
}

template <Sort... every_sort>
constexpr auto transmitters(std::integer_sequence<Sort, every_sort...> /*sorts*/) {
    return std::array{&transmit_sort<every_sort>...};
}

}  // namespace

void transmit(Partition& partition, Sort sort, std::span<const Move> moves) {
    static constexpr auto by_sort = transmitters(std::make_integer_sequence<Sort, sorts::count>{});
    if (!partition.is_plain) [[unlikely]]
        prepare_moves(partition, sort, moves);
    by_sort[sort](partition, moves);
}

}  // namespace weir
