#pragma once

#include <cstdint>

#include "weir/topology.hpp"

namespace weir {

/// Fully connected groups of fully connected switches. A switch's ports are its nodes, the other switches of
/// its group, and its global links.
class Dragonfly final : public Topology {
public:
    struct Exit {
        SwitchId at = 0;
        std::uint32_t port = 0;
    };

    Dragonfly(const Setting& topology, const Context& context);

    [[nodiscard]] std::uint32_t nodes_per_switch() const { return nodes_per_switch_; }
    [[nodiscard]] std::uint32_t group_of(SwitchId at) const { return at / group_size_; }
    [[nodiscard]] std::uint32_t groups() const { return groups_; }
    /// How many global links join any two groups.
    [[nodiscard]] std::uint32_t parallel_links() const { return parallel_links_; }

    [[nodiscard]] std::uint32_t local_port(SwitchId from, SwitchId to) const {
        return nodes_per_switch_ + skipping(from % group_size_, to % group_size_);
    }

    /// Where one of the parallel links from one group to another starts.
    [[nodiscard]] Exit exit(std::uint32_t from_group, std::uint32_t to_group, std::uint32_t which) const {
        const std::uint32_t slot = which * (groups_ - 1) + skipping(from_group, to_group);
        return {from_group * group_size_ + slot / global_links_,
                nodes_per_switch_ + group_size_ - 1 + slot % global_links_};
    }

    void list_ports(SwitchId at, std::vector<Port>& ports) const override;
    [[nodiscard]] SwitchId entry(NodeId node) const override { return node / nodes_per_switch_; }
    [[nodiscard]] std::string default_routing() const override { return "minimal"; }
    [[nodiscard]] Layout layout() const override {
        return {Layout::Shape::ring, std::vector(groups_, group_size_), "group"};
    }

private:
    static std::uint32_t skipping(std::uint32_t self, std::uint32_t other) {
        return other < self ? other : other - 1;
    }

    std::uint32_t nodes_per_switch_;
    std::uint32_t group_size_;
    std::uint32_t global_links_;
    std::uint32_t groups_ = 0;
    std::uint32_t parallel_links_ = 0;
};

}  // namespace weir
