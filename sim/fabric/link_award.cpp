#include <algorithm>
#include <tuple>
#include <utility>

#include "sim/fabric/foresee.hpp"
#include "sim/fabric/input_choice.hpp"
#include "sim/fabric/phases.hpp"
#include "sim/fabric/precedence.hpp"

// Each input bids with one channel, and each output picks one input.
namespace weir {
namespace {

/// Negative if the arbiters or the link speeds always leave something to weigh.
Time latest_start_in_turn(const Partition& partition) {
    return partition.ranks_links || partition.mixed_speeds ? Time{-1} : partition.now;
}

/// Usually the channel whose turn it is can go, and there is nothing to weigh. That takes a free output too.
[[gnu::always_inline]] inline bool may_go_in_turn(const Input& input, Time latest_start) {
    return input.busy_until <= latest_start && !input.has_overdue;
}

/// Inputs up to the last winner wrap round to the largest numbers, which stay below `Output::no_bid`.
[[gnu::always_inline]] inline std::uint32_t place_in_turn(LinkId input, const Output& output) {
    return (input - output.last_winner - 1) & Output::no_bid >> 1U;
}

/// Returns the end of the bids.
[[gnu::noinline]] Bid* weigh_and_bid(Partition& partition, LinkId input, Bid* bid) {
    const ChannelId id = pick_channel(partition, input);
    if (!id.exists()) return bid;
    const Channel& channel = partition.channel(id);
    const LinkId link = channel.output.link();
    Output& output = partition.state.outputs[link];
    *bid = {partition.move(id, channel.output), place_in_turn(input, output), channel.next_unit};
    if (partition.ranks_links) {
        std::int64_t& best = partition.state.best_precedence[link];
        const Time created = partition.state.created[partition.state.slot(id)];
        const std::pair rank{precedence(partition, id, created, {link}), bid->turn};
        if (output.best_bid == Output::no_bid || rank < std::pair{best, output.best_bid})
            std::tie(best, output.best_bid) = rank;
    } else {
        output.best_bid = std::min(output.best_bid, bid->turn);
    }
    return bid + 1;
}

/// Begins a bid for the channel whose turn it is at each input, and returns the end of the bids.
template <bool looks_ahead>
[[gnu::always_inline]] inline Bid* choose_channels(Partition& partition, std::span<const LinkId> stirred,
                                                   Bid* end, LinkId*& hesitant) {
    const Time latest_start = latest_start_in_turn(partition);
    const std::span<Input> inputs = partition.state.inputs;
    for (std::size_t at = 0; at < stirred.size(); ++at) {
        if (looks_ahead && at + foresight < stirred.size()) prefetch(inputs[stirred[at + foresight]]);
        const LinkId link = stirred[at];
        Input& input = inputs[link];
        input.stirred = false;
        if (input.ready == 0) continue;
        if (!may_go_in_turn(input, latest_start)) [[unlikely]] {
            *hesitant++ = link;
            continue;
        }
        const std::uint32_t index = next_in_turn(input.ready, input.last_sent);
        Move& move = end++->move;
        move.channel = partition.state.channels_by_index[index] + link;
        move.input = &input;
        move.from = {link, index};
        if (looks_ahead) prefetch(*move.channel);
    }
    return end;
}

/// Takes those bids to their outputs, but for any that find theirs busy. Returns the end of the rest.
template <bool looks_ahead>
[[gnu::always_inline]] inline Bid* place_bids(Partition& partition, Bid* bid, Bid* end, LinkId*& hesitant) {
    const Time now = partition.now;
    const std::span<Output> outputs = partition.state.outputs;
    while (bid != end) {
        if (looks_ahead && std::cmp_greater(end - bid, foresight))
            prefetch(outputs[bid[foresight].move.channel->output.link()]);
        Move& move = bid->move;
        const Channel& channel = *move.channel;
        const ChannelId to = channel.output;
        Output& output = outputs[to.link()];
        if (output.busy_until > now) [[unlikely]] {
            *hesitant++ = move.from.link();
            *bid = *--end;
            continue;
        }
        if (looks_ahead) prefetch(*channel.gate);
        move.output = &output;
        move.to = to;
        const std::uint32_t turn = place_in_turn(move.from.link(), output);
        output.best_bid = std::min(output.best_bid, turn);
        bid->turn = turn;
        bid++->sort = channel.next_unit;
    }
    return end;
}

/// Returns the end of the bids. Each loop names what the next one reads, so that the fetches overlap.
template <bool looks_ahead>
[[gnu::noinline]] Bid* make_bids(Partition& partition, std::span<const LinkId> stirred, Bid* first) {
    LinkId* const first_hesitant = partition.hesitant.drafts(stirred.size());
    LinkId* hesitant = first_hesitant;
    Bid* end = choose_channels<looks_ahead>(partition, stirred, first, hesitant);
    end = place_bids<looks_ahead>(partition, first, end, hesitant);
    for (const LinkId link : std::span{first_hesitant, hesitant}) end = weigh_and_bid(partition, link, end);
    return end;
}

/// They bid again a cycle later.
void put_off(Partition& partition, std::span<const Move> losers) {
    for (const Move& loser : losers) {
        const Time cycle = partition.mixed_speeds ? std::min(partition.timing(*loser.input).flit_time,
                                                             partition.timing(*loser.output).flit_time)
                                                  : partition.timings->flit_time;
        // Under wormhole switching, that is when a winner's input is free too.
        if (partition.wormhole) {
            partition.agenda.schedule(EventKind::input_free, partition.now + cycle, {loser.from});
        } else {
            partition.agenda.schedule(EventKind::retry, partition.now + cycle, {loser.from});
        }
    }
}

void make_moves(Partition& partition) {
    put_off(partition, partition.piles[MovePiles::beaten]);
    for (Sort sort = 0; sort < sorts::count && partition.is_huge; ++sort) {
        if ((sort & (sorts::head | sorts::tail)) == 0) continue;
        for (const Move& move : partition.piles[sort]) foresee_packet_end(partition, *move.channel);
    }
    for (Sort sort = 0; sort < sorts::count; ++sort) {
        if (!partition.piles[sort].empty()) transmit(partition, sort, partition.piles[sort]);
    }
}

/// Where times are no multiples of a cycle, most instants stir one input, which has no rival.
void award_to_lone_input(Partition& partition, LinkId link) {
    Input& input = partition.state.inputs[link];
    input.stirred = false;
    if (input.ready == 0) return;
    ChannelId id{link, next_in_turn(input.ready, input.last_sent)};
    const Output& output = partition.state.outputs[partition.channel(id).output.link()];
    const Time latest_start = latest_start_in_turn(partition);
    if (!may_go_in_turn(input, latest_start) || output.busy_until > latest_start)
        id = pick_channel(partition, link);
    if (!id.exists()) return;
    const Move move = partition.move(id, partition.channel(id).output);
    transmit(partition, partition.channel(id).next_unit, {&move, 1});
}

/// `inputs` hold all the rivals of each.
[[gnu::noinline]] void award_among(Partition& partition, std::span<const LinkId> inputs) {
    Bid* const first = partition.bids.drafts(inputs.size());
    Bid* const end = partition.is_large ? make_bids<true>(partition, inputs, first)
                                        : make_bids<false>(partition, inputs, first);
    std::span<const Bid> bids{first, end};
    while (!bids.empty()) {
        const std::size_t count = std::min(MovePiles::batch, bids.size());
        partition.piles.deal(bids.first(count));
        make_moves(partition);
        bids = bids.subspan(count);
    }
}

}  // namespace

void award_links(Partition& partition) {
    const std::span<LinkId> inputs = partition.stirred_inputs.take_all();
    if (inputs.size() == 1) {
        award_to_lone_input(partition, inputs.front());
    } else if (inputs.size() < partition.state.districts->crowd) {
        award_among(partition, inputs);
    } else {
        partition.by_district.for_each(*partition.state.districts, inputs,
                                       [&](std::span<const LinkId> some) { award_among(partition, some); });
    }
}

}  // namespace weir
