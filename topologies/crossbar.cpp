#include "weir/topologies/crossbar.hpp"

#include "weir/registry.hpp"

namespace weir {

Crossbar::Crossbar(const Setting& topology, const Context& /*context*/) {
    set_size(topology["nodes"], topology["nodes"].number(), 1, 0);
}

void Crossbar::list_ports(SwitchId /*at*/, std::vector<Port>& ports) const {
    for (NodeId node = 0; node < nodes(); ++node) ports.push_back({node, LinkKind::node});
}

namespace {

const Registration<Topology, Crossbar> registration{{
    "crossbar",
    "One switch that joins every node. Routing: `direct`.",
    {Parameter{"nodes", Type::integer, "How many nodes."}.at_least(1)},
}};

}  // namespace
}  // namespace weir
