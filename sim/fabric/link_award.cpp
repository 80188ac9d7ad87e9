#include <algorithm>

#include "sim/fabric/input_choice.hpp"
#include "sim/fabric/phases.hpp"

// Each input bids with one channel, and each output picks one input.
namespace weir {
namespace {

/// Few enough that a batch's state is still in the nearest cache when its moves are made.
constexpr std::size_t batch = 128;

class LinkAward {
public:
    explicit LinkAward(Partition& partition)
        : partition_(partition), state_(partition.state), now_(partition.now), is_large_(partition.is_large) {}

    void run() {
        const std::span<const LinkId> inputs = partition_.stirred_inputs.take_all();
        for (std::size_t first = 0; first < inputs.size(); first += batch) {
            choose_bids(inputs, first, std::min(first + batch, inputs.size()));
            for (const Move bid : partition_.bids.take_all()) enter_contest(bid);
            transmit(partition_, std::exchange(sorts_, 0));
        }
        if (!partition_.best_bids.empty()) close_contests();
    }

private:
    [[nodiscard]] ChannelId first_in_turn(LinkId link) const {
        const Input& input = state_.inputs[link];
        // The channel that sent last stands in if none is ready, since it exists.
        const ChannelMask candidates = input.ready | ChannelMask{1} << input.last_sent;
        return {link, next_in_turn(candidates, input.last_sent)};
    }

    /// Usually the channel whose turn it is can go, and there is nothing to weigh.
    void choose_bids(std::span<const LinkId> inputs, std::size_t first, std::size_t end) {
        const bool turns_decide = !partition_.ranks && !partition_.mixed_speeds;
        for (std::size_t at = first; at < end; ++at) {
            if (is_large_) foresee_choice(inputs, at);
            Input& input = state_.inputs[inputs[at]];
            input.stirred = false;
            const ChannelId id = first_in_turn(inputs[at]);
            const Channel& channel = partition_.channel(id);
            const Output& output = state_.outputs[channel.output.link()];
            const bool can_go = both(both(turns_decide, input.ready != 0), std::max(input.busy_until, output.busy_until) <= now_);
            bid_if(can_go, id, channel, output);
            partition_.undecided_inputs.push_if(!can_go, inputs[at]);
        }
        for (const LinkId link : partition_.undecided_inputs.take_all()) {
            const ChannelId id = pick_channel(partition_, link);
            if (!id.exists()) continue;
            const Channel& channel = partition_.channel(id);
            bid_if(true, id, channel, state_.outputs[channel.output.link()]);
        }
    }

    /// An output's only holder has no rival.
    [[gnu::always_inline]] void bid_if(bool wanted, ChannelId id, const Channel& channel, const Output& output) {
        const bool has_rival = output.holders > 1;
        const Move move{id, channel.output};
        partition_.bids.push_if(both(wanted, has_rival), move);
        add_move_if(both(wanted, !has_rival), move, channel, output);
    }

    [[gnu::always_inline]] void add_move_if(bool wanted, Move move, const Channel& channel, const Output& output) {
        const auto bit_if = [](bool holds, std::size_t bit) { return static_cast<std::size_t>(holds) * bit; };
        const bool from_node = move.from.link() >= partition_.network.links;
        const std::size_t sort = bit_if(channel.head_is_here, Move::head) +
                                 bit_if(channel.remaining == partition_.unit(channel), Move::tail) +
                                 bit_if(from_node, Move::from_node) + bit_if(both(output.to_node, !from_node), Move::to_node);
        partition_.moves[sort].push_if(wanted, move);
        sorts_ |= static_cast<std::uint64_t>(wanted) << sort;
    }

    void enter_contest(Move bid) {
        const LinkId link = bid.to.link();
        Output& output = state_.outputs[link];
        const ChannelId rival = output.bid;
        // Inputs up to the last winner wrap round to the largest numbers.
        const auto turn = [&](ChannelId id) { return id.link() - output.last_winner - 1; };
        bool leads = either(!rival.exists(), turn(bid.from) < turn(rival));
        if (partition_.ranks && rival.exists()) {
            const LinkType& type = partition_.type(output);
            const auto order = precedence(partition_, type, bid.from, link) <=> precedence(partition_, type, rival, link);
            if (std::is_neq(order)) leads = std::is_lt(order);
        }
        output.bid = select(leads, bid.from, rival);
        partition_.best_bids.push_if(!rival.exists(), bid);
        partition_.lost_bids.push_if(rival.exists(), {select(leads, rival, bid.from), bid.to});
    }

    void close_contests() {
        for (const Move lost : partition_.lost_bids.take_all()) {
            const Time cycle = std::min(partition_.type(state_.inputs[lost.from.link()]).flit_time,
                                        partition_.type(state_.outputs[lost.to.link()]).flit_time);
            // A flit's time later, which under wormhole switching is when a winner's input is free too.
            wake_input_if(true, partition_, partition_.wormhole ? EventKind::input_free : EventKind::retry, lost.from.link(), now_ + cycle);
        }
        const std::span<const Move> contests = partition_.best_bids.take_all();
        for (std::size_t at = 0; at < contests.size(); ++at) {
            if (is_large_) foresee_winner(contests, at);
            Output& output = state_.outputs[contests[at].to.link()];
            const ChannelId winner = std::exchange(output.bid, {});
            const Channel& channel = partition_.channel(winner);
            add_move_if(true, {winner, channel.output}, channel, output);
            if ((at + 1) % batch == 0) transmit(partition_, std::exchange(sorts_, 0));
        }
        transmit(partition_, std::exchange(sorts_, 0));
    }

    [[gnu::always_inline]] void foresee_choice(std::span<const LinkId> inputs, std::size_t at) {
        prefetch(state_.inputs[inputs[std::min(at + 3 * foresight, inputs.size() - 1)]]);
        look_ahead(inputs, at, [&](LinkId link) { prefetch(partition_.channel(first_in_turn(link))); },
            [&](LinkId link) { foresee_move(partition_.channel(first_in_turn(link))); });
    }

    [[gnu::always_inline]] void foresee_winner(std::span<const Move> contests, std::size_t at) {
        look_ahead(contests, at,
            [&](Move bid) {
                prefetch(state_.outputs[bid.to.link()]);
                prefetch(partition_.channel(bid.from));
            },
            [&](Move bid) {
                const ChannelId winner = state_.outputs[bid.to.link()].bid;
                prefetch(state_.inputs[winner.link()]);
                foresee_move(partition_.channel(winner));
            });
    }

    [[gnu::always_inline]] void foresee_move(const Channel& channel) {
        prefetch(state_.outputs[channel.output.link()]);
        prefetch(partition_.gate(channel.output));
        prefetch(partition_.lane({select(channel.remaining == partition_.unit(channel), channel.output.link(), 0U), 0}));
        prefetch(partition_.packets[select(channel.packets.empty(), 0U, channel.packets.front)]);
    }

    Partition& partition_;
    FabricState& state_;
    Time now_;
    bool is_large_;
    std::uint64_t sorts_ = 0;  ///< Those of which there are moves to make
};

}  // namespace

void award_links(Partition& partition) { LinkAward{partition}.run(); }

}  // namespace weir
