#include <algorithm>

#include "sim/fabric/lane_award.hpp"
#include "sim/fabric/route.hpp"

// Packets whose routing leaves the choice open join no lane's queue. They watch all their lanes, and whenever
// one of those changes, the switch's choosers try again in the arbiter's order, and then in order of arrival.
namespace weir {
namespace {

/// Takes the free channel with the most room. Chance breaks ties, so that no port is favoured.
bool try_to_win(Partition& partition, ChannelId id) {
    Packet& packet = partition.packets[partition.channel(id).packets.front];
    Random dice = partition.dice(packet);
    std::pair<Flits, std::uint64_t> best_score;
    ChannelId best;
    std::uint32_t route_state = 0;
    for (const Option& option : partition.options) {
        LaneAward award{partition, option.lane};
        LaneQueue queue{partition, option.lane};
        while (!queue.would_lead(id) && award.serve_first()) {
        }
        const ChannelId channel =
            award.channel_with(room_to_choose(partition.network.type(option.lane.link()), packet.flits));
        if (!channel.exists()) continue;
        if (const std::pair score{award.room(channel.index()), dice.bits()}; score > best_score) {
            best_score = score;
            best = channel;
            route_state = option.route_state;
        }
    }
    if (!best.exists()) return false;
    packet.route_state = route_state;
    LaneQueue{partition, partition.lane_of(best)}.note_win_by(id);
    LaneAward{partition, partition.lane_of(best)}.grant(id, partition.channel(id), best);
    return true;
}

void serve_choosers(Partition& partition, std::vector<Chooser>& choosers) {
    std::ranges::sort(choosers);
    std::size_t left = 0;
    for (const Chooser chooser : choosers) {
        list_options(partition, chooser.channel, partition.hops, partition.options);
        for (const Option& option : partition.options) {
            if (!std::exchange(partition.lane(option.lane).watched, false)) continue;
            LaneAward{partition, option.lane}.stop_waiting();
            partition.stir_lane(option.lane);
        }
        if (!try_to_win(partition, chooser.channel)) choosers[left++] = chooser;
    }
    choosers.resize(left);
    for (const Chooser& chooser : choosers) {
        list_options(partition, chooser.channel, partition.hops, partition.options);
        for (const Option& option : partition.options) {
            if (!std::exchange(partition.lane(option.lane).watched, true))
                LaneAward{partition, option.lane}.await();
        }
    }
}

}  // namespace

void award_open_choices(Partition& partition) {
    std::vector<SwitchId>& switches = partition.stirred_switches;
    std::ranges::sort(switches);
    switches.erase(std::ranges::unique(switches).begin(), switches.end());
    for (const SwitchId at : switches) serve_choosers(partition, partition.state.choosers[at]);
    switches.clear();
}

}  // namespace weir
