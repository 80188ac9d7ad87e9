#include "sim/fabric/precedence.hpp"

#include <algorithm>
#include <limits>

namespace weir {
namespace {

std::span<std::int64_t> shares_at(const Partition& partition, Contest contest) {
    const std::size_t each = partition.network.virtual_networks + 1;
    const std::size_t place =
        std::size_t{contest.link} + (contest.is_for_input ? partition.network.links : 0);
    return partition.state.shares.subspan(place * each, each);
}

std::uint32_t network_of(const Partition& partition, ChannelId id) {
    return partition.network.type(id.link()).network_of_channel[id.index()];
}

}  // namespace

std::int64_t precedence(Partition& partition, ChannelId id, Time created, Contest contest) {
    const std::uint32_t virtual_network = network_of(partition, id);
    const ControlNetwork& control = partition.network.control;
    const Random instant = partition.random.stream(static_cast<std::uint64_t>(partition.now.count()));
    // If it always went first, a flood of trimmed headers could keep all data out.
    if (control.goes_first && virtual_network == control.number && Random{instant}.below(16) != 0)
        return std::numeric_limits<std::int64_t>::min();
    if (!partition.ranks) return 0;
    const Random random = instant.stream((std::uint64_t{contest.link} << 32U) ^ partition.state.slot(id));
    Contender contender{created, virtual_network, 0, random};
    if (partition.mechanisms.has_weights) {
        const std::span<const std::int64_t> shares = shares_at(partition, contest);
        contender.share_used = std::max(shares[virtual_network], shares.back());
    }
    return partition.network.type(contest.link).arbiter->precedence(contender);
}

void use_shares(Partition& partition, const Move& move, Flits flits) {
    const std::uint32_t virtual_network = network_of(partition, move.from);
    for (const Contest contest : {Contest{move.to.link(), false}, Contest{move.from.link(), true}}) {
        const std::vector<std::int64_t>& costs = partition.network.type(contest.link).flit_costs;
        if (costs.empty()) continue;
        const std::span<std::int64_t> shares = shares_at(partition, contest);
        shares.back() = std::max(shares[virtual_network], shares.back());
        shares[virtual_network] = shares.back() + costs[virtual_network] * flits;
    }
}

}  // namespace weir
