#include "weir/topologies/dragonfly.hpp"

#include <cmath>

#include <fmt/format.h>

#include "weir/registry.hpp"

namespace weir {

Dragonfly::Dragonfly(const Setting& topology, const Context& /*context*/)
    : nodes_per_switch_(topology["nodes_per_switch"].integer<std::uint32_t>()),
      group_size_(topology["switches_per_group"].integer<std::uint32_t>()),
      global_links_(topology["global_links"].integer<std::uint32_t>()) {
    const double group_size = topology["switches_per_group"].number();
    const double slots = group_size * topology["global_links"].number();
    const Setting& wanted = topology["groups"];
    const double groups = wanted.is("max") ? slots + 1 : wanted.number();
    if (groups > slots + 1) {
        wanted.fail(
            fmt::format("a group has {} global links, so there can be at most {} groups", slots, slots + 1));
    }
    const double parallel = groups > 1 ? std::floor(slots / (groups - 1)) : 0;
    const double switches = groups * group_size;
    set_size(topology, switches * topology["nodes_per_switch"].number(), switches,
             switches * (group_size - 1) + groups * (groups - 1) * parallel);
    groups_ = static_cast<std::uint32_t>(groups);
    parallel_links_ = static_cast<std::uint32_t>(parallel);
}

void Dragonfly::list_ports(SwitchId at, std::vector<Port>& ports) const {
    for (std::uint32_t node = 0; node < nodes_per_switch_; ++node) {
        ports.push_back({at * nodes_per_switch_ + node, LinkKind::node});
    }
    const std::uint32_t group = group_of(at);
    for (SwitchId other = group * group_size_; other < (group + 1) * group_size_; ++other) {
        if (other != at) ports.push_back({other, LinkKind::local});
    }
    const std::uint32_t first_slot = at % group_size_ * global_links_;
    const std::uint32_t cabled = parallel_links_ * (groups_ - 1);
    for (std::uint32_t slot = first_slot; slot < cabled && slot - first_slot < global_links_; ++slot) {
        const std::uint32_t other = slot % (groups_ - 1);
        const std::uint32_t far_group = other < group ? other : other + 1;
        ports.push_back({exit(far_group, group, slot / (groups_ - 1)).at, LinkKind::global});
    }
}

namespace {

const Registration<Topology, Dragonfly> registration{{
    "dragonfly",
    "Fully connected groups of fully connected switches. Every pair of groups gets the same number of global "
    "links, and ports left over stay empty. Routing: `minimal`.",
    {
        Parameter{"nodes_per_switch", Type::integer, "Nodes on each switch."}.at_least(1),
        Parameter{"switches_per_group", Type::integer, "Switches in each group."}.at_least(1),
        Parameter{"global_links", Type::integer, "Links from each switch to other groups."}
            .at_least(1)
            .at_most(1e6),
        Parameter{"groups", Type::integer,
                  "How many groups. `max` is one more than a group has global links."}
            .at_least(1)
            .or_words({"max"})
            .by_default("max"),
    },
}};

}  // namespace
}  // namespace weir
