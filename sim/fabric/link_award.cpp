#include <algorithm>

#include "sim/fabric/transmit.hpp"

// Each input bids with one channel, and each output picks one input.
namespace weir {
namespace {

/// Units that are out of step can keep a channel from ever finding its input and its output free together.
/// After it has missed this many chances, its input waits for it.
constexpr std::uint8_t most_missed_turns = 4;

/// When the channel's output can take its unit.
Time earliest_start(Partition& partition, const Input& input, ChannelId id) {
    const Channel& channel = partition.channel(id);
    const Output& output = partition.state.outputs[channel.output.link()];
    if (partition.mixed_speeds && input.arriving == id.index() &&
        channel.present == partition.unit(channel)) {
        // A faster output must not run out of bits.
        return std::max(output.busy_until, input.arriving_until - output.type->flit_time * channel.present);
    }
    return output.busy_until;
}

std::int64_t precedence(Partition& partition, const Arbiter& arbiter, ChannelId id, LinkId contest) {
    const Random random = partition.random.stream(static_cast<std::uint64_t>(partition.now.count()))
                              .stream((std::uint64_t{contest} << 32U) ^ partition.state.slot(id));
    const std::uint32_t virtual_network =
        partition.state.inputs[id.link()].type->network_of_channel[id.index()];
    return arbiter.precedence({partition.channel(id).created, virtual_network, 0, random});
}

void retry_at(Partition& partition, LinkId link, Time at) {
    Input& input = partition.state.inputs[link];
    if (input.wake_at > partition.now && input.wake_at <= at) return;
    input.wake_at = at;
    partition.calendar.schedule(at, {{link, 0}, 0, Event::Kind::retry});
}

ChannelId best_of(Partition& partition, const Input& input, LinkId link, ChannelMask eligible) {
    ChannelId best{link, next_in_turn(eligible, input.last_sent)};
    eligible &= ~best.bit();
    if (eligible == 0) return best;
    std::int64_t lowest = precedence(partition, *input.type->arbiter, best, link);
    while (eligible != 0) {
        const ChannelId next{link, next_in_turn(eligible, input.last_sent)};
        eligible &= ~next.bit();
        if (const std::int64_t rank = precedence(partition, *input.type->arbiter, next, link);
            rank < lowest) {
            lowest = rank;
            best = next;
        }
    }
    return best;
}

/// The time to wait for, if sending `chosen` would make one of `waiting` miss its output once too often.
Time overdue_turn(Partition& partition, const Input& input, ChannelId chosen, ChannelMask waiting) {
    const Time input_free = partition.now + input.type->flit_time * partition.unit(partition.channel(chosen));
    for (; waiting != 0; waiting &= waiting - 1) {
        const ChannelId id{chosen.link(), lowest_channel(waiting)};
        const Time start = earliest_start(partition, input, id);
        if (start >= input_free) continue;
        std::uint8_t& missed = partition.channel(id).missed_turns;
        if (missed < most_missed_turns) {
            ++missed;
        } else if (precedence(partition, *input.type->arbiter, id, id.link()) <=
                   precedence(partition, *input.type->arbiter, chosen, id.link())) {
            return start;
        }
    }
    return never;
}

/// The channel that an input bids with, if any. Otherwise it arranges to try again.
ChannelId pick_channel(Partition& partition, LinkId link) {
    const Input& input = partition.state.inputs[link];
    if (input.ready == 0) return {};
    ChannelMask eligible = 0;
    Time soonest = never;
    for (ChannelMask rest = input.ready; rest != 0; rest &= rest - 1) {
        const ChannelId id{link, lowest_channel(rest)};
        const Time start = std::max(input.busy_until, earliest_start(partition, input, id));
        if (start <= partition.now) eligible |= id.bit();
        soonest = std::min(soonest, start);
    }
    if (eligible != 0) {
        const ChannelId chosen = best_of(partition, input, link, eligible);
        if (eligible == input.ready) return chosen;
        soonest = overdue_turn(partition, input, chosen, input.ready & ~eligible);
        if (soonest == never) return chosen;
    }
    retry_at(partition, link, soonest);
    return {};
}

void send(Partition& partition, ChannelId id) {
    Transmission{partition, id}.run();
    const Input& input = partition.state.inputs[id.link()];
    if (input.ready != 0) retry_at(partition, id.link(), input.busy_until);
}

bool outbids(Partition& partition, LinkId link, ChannelId one, ChannelId other) {
    const Output& output = partition.state.outputs[link];
    const auto rank = [&](ChannelId id) {
        // Inputs up to the last winner wrap round to the largest numbers.
        return std::pair{precedence(partition, *output.type->arbiter, id, link),
                         id.link() - output.last_winner - 1};
    };
    return rank(one) < rank(other);
}

void bid(Partition& partition, ChannelId id) {
    const LinkId link = partition.channel(id).output.link();
    Output& output = partition.state.outputs[link];
    if (std::has_single_bit(output.held)) {
        send(partition, id);  // Nobody else can bid
    } else if (!output.bid.exists()) {
        output.bid = id;
        partition.contested_outputs.push_back(link);
    } else {
        const ChannelId loser = outbids(partition, link, id, output.bid) ? std::exchange(output.bid, id) : id;
        const Time cycle =
            std::min(partition.state.inputs[loser.link()].type->flit_time, output.type->flit_time);
        retry_at(partition, loser.link(), partition.now + cycle);
    }
}

}  // namespace

void award_links(Partition& partition) {
    for (const LinkId link : partition.stirred_inputs) {
        partition.state.inputs[link].stirred = false;
        if (const ChannelId id = pick_channel(partition, link); id.exists()) bid(partition, id);
    }
    partition.stirred_inputs.clear();
    for (const LinkId link : partition.contested_outputs) {
        send(partition, std::exchange(partition.state.outputs[link].bid, {}));
    }
    partition.contested_outputs.clear();
}

}  // namespace weir
