#pragma once

#include <cstdint>
#include <vector>

#include "weir/topology.hpp"

namespace weir {

/// Switches are numbered stage by stage. Each stage settles one digit of the destination, highest first.
class Butterfly final : public Topology {
public:
    Butterfly(const Setting& topology, const Context& context);

    /// The digit of a node's number that this switch's stage settles, which is also the port to take.
    [[nodiscard]] std::uint32_t digit(SwitchId at, NodeId node) const {
        return node / place_values_[at / width_] % radix_;
    }

    void list_ports(SwitchId at, std::vector<Port>& ports) const override;
    [[nodiscard]] SwitchId entry(NodeId node) const override { return node / radix_; }
    [[nodiscard]] std::string default_routing() const override { return "destination_tag"; }
    [[nodiscard]] bool is_two_way() const override { return false; }
    [[nodiscard]] Layout layout() const override {
        return {Layout::Shape::layers, std::vector(place_values_.size(), width_), "stage"};
    }

private:
    std::uint32_t radix_;
    std::uint32_t width_ = 0;
    std::vector<std::uint32_t> place_values_;
};

}  // namespace weir
