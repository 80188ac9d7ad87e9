#pragma once

#include <cstdint>
#include <vector>

#include "weir/topology.hpp"

namespace weir {

/// A k-ary n-tree. Switches are numbered level by level from the leaves. A switch's first `arity` ports lead
/// down and the rest lead up.
class FatTree final : public Topology {
public:
    /// A pod is the switches of one level that have the same nodes below them.
    struct Level {
        SwitchId first = 0;
        std::uint32_t pod_switches = 1;
        NodeId nodes_per_port = 1;
        std::uint32_t uplinks = 0;
    };

    FatTree(const Setting& topology, const Context& context);

    [[nodiscard]] std::uint32_t arity() const { return arity_; }
    [[nodiscard]] const Level& level_of(SwitchId at) const { return levels_[height_of(at)]; }
    [[nodiscard]] NodeId first_node_below(SwitchId at) const;

    void list_ports(SwitchId at, std::vector<Port>& ports) const override;
    [[nodiscard]] SwitchId entry(NodeId node) const override { return node / arity_; }
    [[nodiscard]] std::string default_routing() const override { return "nearest_ancestor"; }
    [[nodiscard]] Layout layout() const override;

private:
    [[nodiscard]] std::size_t height_of(SwitchId at) const;

    std::uint32_t arity_;
    std::vector<Level> levels_;
};

}  // namespace weir
