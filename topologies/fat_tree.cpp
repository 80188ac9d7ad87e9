#include "weir/topologies/fat_tree.hpp"

#include <cmath>

#include <fmt/format.h>

#include "weir/registry.hpp"

namespace weir {

FatTree::FatTree(const Setting& topology, const Context& /*context*/)
    : arity_(topology["arity"].integer<std::uint32_t>()) {
    const double arity = topology["arity"].number();
    const double levels = topology["levels"].number();
    const Setting& oversubscription = topology["oversubscription"];
    const double uplinks = std::round(arity / oversubscription.number());
    if (std::abs(uplinks * oversubscription.number() - arity) > 1e-9 * arity) {
        oversubscription.fail(fmt::format("must divide a leaf's {} uplinks into a whole number", arity));
    }
    if (levels == 1 && uplinks != arity)
        oversubscription.fail("a tree of one level has no uplinks to divide");

    const double leaves = std::pow(arity, levels - 1);
    const double above_leaves = (levels - 1) * leaves * uplinks / arity;
    set_size(topology, leaves * arity, leaves + above_leaves, 2 * above_leaves * arity);

    Level level{.uplinks = static_cast<std::uint32_t>(uplinks)};
    for (NodeId pods = nodes() / arity_; pods > 0; pods /= arity_) {
        levels_.push_back(level);
        level = {level.first + pods * level.pod_switches, level.pod_switches * level.uplinks,
                 level.nodes_per_port * arity_, arity_};
    }
    levels_.back().uplinks = 0;
}

std::size_t FatTree::height_of(SwitchId at) const {
    std::size_t height = levels_.size() - 1;
    while (at < levels_[height].first) --height;
    return height;
}

NodeId FatTree::first_node_below(SwitchId at) const {
    const Level& level = level_of(at);
    return (at - level.first) / level.pod_switches * level.nodes_per_port * arity_;
}

Layout FatTree::layout() const {
    Layout layout{Layout::Shape::layers, {}, "level"};
    for (std::size_t height = 0; height < levels_.size(); ++height)
        layout.panels.push_back((height + 1 < levels_.size() ? levels_[height + 1].first : switches()) -
                                levels_[height].first);
    return layout;
}

void FatTree::list_ports(SwitchId at, std::vector<Port>& ports) const {
    const std::size_t height = height_of(at);
    const Level& level = levels_[height];
    const std::uint32_t pod = (at - level.first) / level.pod_switches;
    const std::uint32_t position = (at - level.first) % level.pod_switches;
    for (std::uint32_t child = pod * arity_; child < (pod + 1) * arity_; ++child) {
        if (height == 0) {
            ports.push_back({child, LinkKind::node});
        } else {
            const Level& below = levels_[height - 1];
            ports.push_back({below.first + child * below.pod_switches + position % below.pod_switches});
        }
    }
    for (std::uint32_t uplink = 0; uplink < level.uplinks; ++uplink) {
        const Level& above = levels_[height + 1];
        ports.push_back(
            {above.first + pod / arity_ * above.pod_switches + uplink * level.pod_switches + position});
    }
}

namespace {

const Registration<Topology, FatTree> registration{{
    "fat_tree",
    "A k-ary n-tree of arity^levels nodes. Switches are numbered level by level from the leaves. "
    "Routing: `nearest_ancestor`.",
    {
        Parameter{"arity", Type::integer, "Links down from each switch."}.at_least(2),
        Parameter{"levels", Type::integer, "Levels of switches."}.at_least(1),
        Parameter{"oversubscription", Type::number,
                  "Divides the leaves' uplinks, and the switches above them."}
            .at_least(1)
            .by_default("1"),
    },
}};

}  // namespace
}  // namespace weir
