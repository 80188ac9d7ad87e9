#pragma once

#include "weir/topology.hpp"

namespace weir {

/// One switch, whose port n leads to node n.
class Crossbar : public Topology {
public:
    Crossbar(const Setting& topology, const Context& context);

    void list_ports(SwitchId at, std::vector<Port>& ports) const override;
    [[nodiscard]] SwitchId entry(NodeId /*node*/) const override { return 0; }
    [[nodiscard]] std::string default_routing() const override { return "direct"; }
};

}  // namespace weir
