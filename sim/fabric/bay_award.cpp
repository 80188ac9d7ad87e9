#include <algorithm>
#include <limits>
#include <tuple>

#include "sim/fabric/bays.hpp"
#include "sim/fabric/lane_award.hpp"
#include "sim/fabric/precedence.hpp"
#include "sim/fabric/shared_pool.hpp"

// Takes packets out of bays by iSLIP, and out of output queues in turn.
namespace weir {
namespace {

/// Packets that are out of step can keep a bay from ever finding its input and its output free together.
/// After it has missed this many turns its output waits for it, as it does at once if a smaller packet takes
/// its room.
constexpr std::uint32_t most_missed_bay_turns = 64;

class BayRound {
public:
    explicit BayRound(Partition& partition)
        : partition_(partition), state_(partition.state), is_direct_(crosses_to_link(partition.mechanisms)) {}

    void match() {
        std::vector<LinkId>& unmatched = partition_.unmatched;
        const std::span<const LinkId> stirred = partition_.stirred_outputs.items();
        unmatched.assign(stirred.begin(), stirred.end());
        for (std::uint32_t round = 0; round < partition_.mechanisms.iterations && !unmatched.empty();
             ++round) {
            std::erase_if(unmatched, [&](LinkId link) { return !grant(link); });
            for (const Grant& accepted : partition_.grants.take_all()) cross(accepted, round == 0);
            std::erase_if(unmatched, [&](LinkId link) { return !waits_for_grant(link); });
        }
        for (const LinkId link : unmatched) look_again(link, partition_.now + crossbar_time(link, 1));
    }

    void send_queued(LinkId link) {
        BayOutput& output = state_.bay_outputs[link];
        if (output.queued_lanes == 0) return;
        if (state_.outputs[link].busy_until <= partition_.now && !send_best_queued(link, output)) return;
        if (output.queued_lanes != 0) look_again(link, state_.outputs[link].busy_until);
    }

private:
    [[nodiscard]] Time free_at(LinkId link) const {
        return is_direct_ ? state_.outputs[link].busy_until : state_.bay_outputs[link].crossbar_free_at;
    }

    [[nodiscard]] Time input_free_at(ChannelId id) const { return state_.bay_inputs[id.link()].free_at; }

    [[nodiscard]] Time crossbar_time(LinkId link, Flits flits) const {
        const Time at_link_speed = partition_.timing(state_.outputs[link]).flit_time * flits;
        return is_direct_
                   ? at_link_speed
                   : std::max(rounded_time(in_picoseconds(at_link_speed) / partition_.mechanisms.speedup),
                              Time{1});
    }

    void look_again(LinkId link, Time at) {
        Time& looks_at = state_.bay_outputs[link].looks_at;
        if (looks_at > partition_.now && looks_at <= at) return;
        looks_at = at;
        partition_.agenda.schedule(EventKind::look, at, {{link, 0}});
    }

    /// Whether an output is free and has a bay. If it only has one, it is looked at again.
    bool waits_for_grant(LinkId link) {
        if (state_.bay_outputs[link].bays.empty()) return false;
        if (free_at(link) > partition_.now) look_again(link, free_at(link));
        return free_at(link) <= partition_.now;
    }

    /// If there is none, the lane is stirred when there may be.
    ChannelId channel_for(LaneId lane, PacketId packet) {
        LaneAward award{partition_, lane};
        const ChannelId channel = award.channel_affording(partition_.packets[packet].flits);
        if (!channel.exists()) award.await();
        return channel;
    }

    std::int64_t rank_of(PacketId packet, Contest contest) {
        return partition_.ranks_links ? precedence(partition_, partition_.packets.label(packet).came_by,
                                                   partition_.packets[packet].created, contest)
                                      : 0;
    }

    /// An output's search for the bay to make its offer to.
    struct Search {
        Grant best;
        std::int64_t rank = 0;
        Snub snub = {};
        Time soonest = never;  ///< When a busy input is free
    };

    [[nodiscard]] bool goes_on(const Search& search) const {
        return partition_.ranks_links || !search.best.from.exists();
    }

    /// Returns whether the output has made an offer. Lanes take turns, and so do the bays of each: with one
    /// turn for all, a lane that has room would move it past the same bays of one that has none.
    bool grant(LinkId link) {
        if (!waits_for_grant(link)) return false;
        const BayOutput& output = state_.bay_outputs[link];
        Search search{{link}};
        for (ChannelMask rest = output.bay_lanes; rest != 0 && goes_on(search);) {
            const LaneId lane{link, next_in_turn(rest, output.last_granted_lane)};
            rest &= ~lane.bit();
            search_lane(search, lane);
        }
        const Time start = search.best.from.exists() ? input_free_at(search.best.from) : search.soonest;
        if (start <= partition_.now) {
            offer(search.best);
        } else if (start != never) {
            look_again(link, start);
        }
        return start <= partition_.now;
    }

    void search_lane(Search& search, LaneId lane) {
        BayOutput& output = state_.bay_outputs[lane.link()];
        const std::span<Bay> bays = contenders(state_, lane);
        auto bay = std::ranges::upper_bound(bays, partition_.lane(lane).last_winner, {}, &Bay::from);
        Snub& snub = search.snub;
        for (std::size_t seen = 0; seen < bays.size() && goes_on(search); ++seen, ++bay) {
            if (bay == bays.end()) bay = bays.begin();
            const auto index = static_cast<std::uint32_t>(&*bay - output.bays.data());
            const bool is_overdue = bay->missed_turns >= most_missed_bay_turns;
            if (!is_overdue && input_free_at(bay->from) > partition_.now) {
                search.soonest = std::min(search.soonest, input_free_at(bay->from));
                if (snub.turns == 0) snub = {index, 1};
                continue;
            }
            const std::int64_t rank = rank_of(bay->packets.front, {lane.link()});
            if (search.best.from.exists() && rank >= search.rank) continue;
            const ChannelId to = is_direct_ ? channel_for(lane, bay->packets.front) : ChannelId{};
            if (is_direct_ && !to.exists()) {
                if (!is_overdue && snub.turns < most_missed_bay_turns) snub = {index, most_missed_bay_turns};
                continue;
            }
            search.best = {lane.link(), index, bay->from, to, snub};
            search.rank = rank;
        }
    }

    void offer(const Grant& grant) {
        BayInput& input = state_.bay_inputs[grant.from.link()];
        if (input.best_grant == BayInput::no_grant) {
            input.best_grant = static_cast<std::uint32_t>(partition_.grants.items().size());
            partition_.grants.push(grant);
            return;
        }
        const auto order = [&](const Grant& one) {
            // Outputs up to the last that was accepted wrap round to the largest numbers.
            return std::pair{
                rank_of(state_.bay_outputs[one.output].bays[one.bay].packets.front, {one.from.link(), true}),
                one.output - input.last_accepted - 1};
        };
        Grant& best = partition_.grants.items()[input.best_grant];
        if (order(grant) < order(best)) best = grant;
    }

    void cross(const Grant& grant, bool moves_turns) {
        BayInput& input = state_.bay_inputs[grant.from.link()];
        BayOutput& output = state_.bay_outputs[grant.output];
        input.best_grant = BayInput::no_grant;
        const LaneId lane = output.bays[grant.bay].lane;
        state_.leaders[state_.slot(lane)] = {};
        if (moves_turns) {
            input.last_accepted = grant.output;
            output.last_granted_lane = static_cast<Small>(lane.index());
            partition_.lane(lane).last_winner =
                partition_.breaks_step(grant.output) ? grant.from.predecessor() : grant.from;
        }
        if (moves_turns && grant.snub.turns > 0) {
            Bay& snubbed = output.bays[grant.snub.bay];
            snubbed.missed_turns += grant.snub.turns;
            if (snubbed.missed_turns >= most_missed_bay_turns)
                state_.leaders[state_.slot(snubbed.lane)] = snubbed.from;
        }
        const PacketId packet = leave_bay(partition_, output, grant.bay);
        if (is_direct_) {
            send(packet, grant.to);
            input.free_at = state_.inputs[grant.from.link()].busy_until;
            return;
        }
        const Flits flits = partition_.packets[packet].flits;
        output.crossbar_free_at = partition_.now + crossbar_time(grant.output, flits);
        input.free_at =
            std::min(output.crossbar_free_at, partition_.now + crossbar_time(grant.from.link(), flits));
        if (partition_.mechanisms.queues == Queueing::Queues::per_input)
            advance_fifo(grant.from, input.free_at);
        join_output_queue(partition_, packet);
    }

    /// The next packet is at the front once the input is free, so it joins its bay then.
    void advance_fifo(ChannelId id, Time input_free) {
        PacketQueue& fifo = state_.input_fifos[state_.slot(id)];
        partition_.packets.pop(fifo);
        if (!fifo.empty()) partition_.agenda.schedule(EventKind::at_front, input_free, {id, fifo.front});
    }

    bool send_best_queued(LinkId link, BayOutput& output) {
        ChannelId best;
        std::int64_t best_rank = 0;
        for (ChannelMask rest = output.queued_lanes;
             rest != 0 && (partition_.ranks_links || !best.exists());) {
            const LaneId lane{link, next_in_turn(rest, output.last_lane)};
            rest &= ~lane.bit();
            const PacketId packet = state_.output_queues[state_.slot(lane)].front;
            const std::int64_t rank = rank_of(packet, {link});
            if (best.exists() && rank >= best_rank) continue;
            if (const ChannelId to = channel_for(lane, packet); to.exists())
                std::tie(best, best_rank) = std::pair{to, rank};
        }
        if (!best.exists()) return false;
        const LaneId lane = partition_.lane_of(best);
        PacketQueue& queue = state_.output_queues[state_.slot(lane)];
        output.last_lane = static_cast<Small>(lane.index());
        send(partition_.packets.pop(queue), best);
        if (queue.empty()) {
            output.queued_lanes &= ~lane.bit();
        } else if (queue.front != queue.back && partition_.breaks_step(link) &&
                   partition_.packets.label(queue.front).came_by !=
                       partition_.packets.label(partition_.packets[queue.front].next).came_by) {
            partition_.packets.swap_first_two(queue);
        }
        return true;
    }

    /// Puts the packet at the front of its channel, as the holder of `to`, and moves it.
    void send(PacketId packet, ChannelId to) {
        const Move move = partition_.move(partition_.packets.label(packet).came_by, to);
        const Flits flits = partition_.packets[packet].flits;
        Channel& channel = *move.channel;
        Output& output = *move.output;
        Lane& lane = partition_.lane(partition_.lane_of(to));
        LaneAward{partition_, partition_.lane_of(to)}.stop_waiting();
        top_up(partition_, to, flits);
        channel.packets = {packet, packet};
        channel.remaining = flits;
        channel.gate = &partition_.gate(to);
        move.input->ready = move.from.bit();
        ++output.holders;
        lane.last_channel = static_cast<Small>(to.index());
        if (output.to_node) lane.room -= flits;
        state_.bay_outputs[to.link()].waiting_flits -= flits;
        transmit(partition_,
                 static_cast<Sort>(sorts::head | sorts::tail | (output.to_node ? sorts::to_node : 0)),
                 {&move, 1});
    }

    Partition& partition_;
    FabricState& state_;
    bool is_direct_;
};

}  // namespace

void serve_bays(Partition& partition) {
    BayRound round{partition};
    if (partition.mechanisms.queues != Queueing::Queues::per_output) round.match();
    for (const LinkId link : partition.stirred_outputs.take_all()) {
        round.send_queued(link);
        partition.state.bay_outputs[link].stirred = false;
    }
}

}  // namespace weir
