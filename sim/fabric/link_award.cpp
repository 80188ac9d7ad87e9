#include <algorithm>

#include "sim/fabric/input_choice.hpp"
#include "sim/fabric/phases.hpp"

// Each input bids with one channel, and each output picks one input.
namespace weir {
namespace {

/// A bit for each of MovePiles' piles that has something in it.
using Piles = std::uint64_t;

[[gnu::always_inline]] inline Piles pile_up(Partition& partition, std::size_t pile, Move move) {
    partition.piles.add(pile, move);
    return Piles{1} << pile;
}

/// An output's only holder has no rival.
[[gnu::always_inline]] inline std::size_t pile_for(const Channel& channel, const Output& output) {
    return select<std::size_t>(output.holders > 1, MovePiles::contested, channel.next_unit);
}

[[gnu::always_inline]] inline void foresee(Partition& partition, Move move) {
    prefetch(partition.state.inputs[move.from.link()]);
    prefetch(partition.channel(move.from));
    prefetch(partition.state.outputs[move.to.link()]);
    prefetch(partition.gate(move.to));
}

/// Usually the channel whose turn it is can go, and there is nothing to weigh.
template <bool looks_ahead>
Piles choose_bids(Partition& partition, std::span<const Move> stirred, std::size_t count) {
    const Time latest_start = partition.ranks || partition.mixed_speeds ? Time{-1} : partition.now;
    Piles piles = 0;
    for (std::size_t at = 0; at < count; ++at) {
        if (looks_ahead && at + foresight < stirred.size()) foresee(partition, stirred[at + foresight]);
        const LinkId link = stirred[at].from.link();
        Input& input = partition.state.inputs[link];
        input.stirred = false;
        if (input.ready == 0) continue;
        const ChannelId id{link, next_in_turn(input.ready, input.last_sent)};
        const Channel& channel = partition.channel(id);
        const Output& output = partition.state.outputs[channel.output.link()];
        const bool can_go = std::max(input.busy_until, output.busy_until) <= latest_start;
        piles |= pile_up(partition, select(can_go, pile_for(channel, output), MovePiles::undecided), {id, channel.output});
    }
    return piles;
}

Piles decide_bids(Partition& partition) {
    Piles piles = 0;
    for (const Move first_in_turn : partition.piles.take(MovePiles::undecided)) {
        const ChannelId id = pick_channel(partition, first_in_turn);
        if (!id.exists()) continue;
        const Channel& channel = partition.channel(id);
        piles |= pile_up(partition, pile_for(channel, partition.state.outputs[channel.output.link()]), {id, channel.output});
    }
    return piles;
}

void enter_contests(Partition& partition) {
    for (const Move bid : partition.piles.take(MovePiles::contested)) {
        const LinkId link = bid.to.link();
        Output& output = partition.state.outputs[link];
        if (output.best_bid == Output::no_bid) [[likely]] {
            output.best_bid = static_cast<std::uint32_t>(partition.best_bids.items().size());
            partition.best_bids.push(bid);
            continue;
        }
        Move& best = partition.best_bids.items()[output.best_bid];
        const auto rank = [&](ChannelId id) {
            // Inputs up to the last winner wrap round to the largest numbers.
            return std::pair{partition.ranks ? precedence(partition, partition.type(output), id, link) : 0,
                             id.link() - output.last_winner - 1};
        };
        const bool leads = rank(bid.from) < rank(best.from);
        const Move loser = select(leads, best, bid);
        best = select(leads, bid, best);
        const Time cycle = std::min(partition.type(partition.state.inputs[loser.from.link()]).flit_time,
                                    partition.type(output).flit_time);
        // Under wormhole switching, that is when a winner's input is free too.
        partition.agenda.schedule(partition.wormhole ? EventKind::input_free : EventKind::retry, partition.now + cycle, stir_event(loser));
    }
}

void make_moves(Partition& partition, Piles piles) {
    for (piles &= (Piles{1} << sorts::count) - 1; piles != 0; piles &= piles - 1) {
        const auto sort = static_cast<Sort>(lowest_bit(piles));
        transmit(partition, sort, partition.piles.take(sort));
    }
}

Piles close_contests(Partition& partition, std::span<const Move> winners, std::size_t count) {
    Piles piles = 0;
    for (std::size_t at = 0; at < count; ++at) {
        if (partition.is_large && at + foresight < winners.size()) foresee(partition, winners[at + foresight]);
        partition.state.outputs[winners[at].to.link()].best_bid = Output::no_bid;
        piles |= pile_up(partition, partition.channel(winners[at].from).next_unit, winners[at]);
    }
    return piles;
}

/// Calls `handle(the rest, how many of them)`.
template <class Handle>
void in_batches(std::span<const Move> moves, const Handle& handle) {
    while (!moves.empty()) {
        const std::size_t count = std::min(MovePiles::batch, moves.size());
        handle(moves, count);
        moves = moves.subspan(count);
    }
}

}  // namespace

void award_links(Partition& partition) {
    in_batches(partition.stirred_inputs.take_all(), [&](std::span<const Move> stirred, std::size_t count) {
        Piles piles = partition.is_large ? choose_bids<true>(partition, stirred, count) : choose_bids<false>(partition, stirred, count);
        if ((piles >> MovePiles::undecided & 1U) != 0) piles |= decide_bids(partition);
        if ((piles >> MovePiles::contested & 1U) != 0) enter_contests(partition);
        make_moves(partition, piles);
    });
    in_batches(partition.best_bids.take_all(), [&](std::span<const Move> winners, std::size_t count) {
        make_moves(partition, close_contests(partition, winners, count));
    });
}

}  // namespace weir
