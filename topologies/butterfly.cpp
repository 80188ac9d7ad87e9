#include "weir/topologies/butterfly.hpp"

#include <cmath>

#include "weir/registry.hpp"

namespace weir {

Butterfly::Butterfly(const Setting& topology, const Context& /*context*/)
    : radix_(topology["radix"].integer<std::uint32_t>()) {
    const double radix = topology["radix"].number();
    const double stages = topology["stages"].number();
    const double count = std::pow(radix, stages);
    set_size(topology, count, stages * count / radix, (stages - 1) * count);
    width_ = nodes() / radix_;
    for (std::uint32_t value = width_; value > 0; value /= radix_) place_values_.push_back(value);
}

void Butterfly::list_ports(SwitchId at, std::vector<Port>& ports) const {
    const std::uint32_t stage = at / width_;
    const std::uint32_t row = at % width_;
    // A row is a node's number without its lowest digit.
    const std::uint32_t value = place_values_[stage] / radix_;
    for (std::uint32_t port = 0; port < radix_; ++port) {
        if (value == 0) {
            ports.push_back({row * radix_ + port, LinkKind::node});
        } else {
            ports.push_back({(stage + 1) * width_ + row - row / value % radix_ * value + port * value});
        }
    }
}

namespace {

const Registration<Topology, Butterfly> registration{{
    "butterfly",
    "A one-way multistage network of radix^stages nodes. Switches are numbered stage by stage. "
    "Routing: `destination_tag`.",
    {
        Parameter{"radix", Type::integer, "Inputs, and outputs, of each switch."}.at_least(2),
        Parameter{"stages", Type::integer, "Switches on every path."}.at_least(1),
    },
}};

}  // namespace
}  // namespace weir
