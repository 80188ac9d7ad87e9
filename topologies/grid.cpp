#include "weir/topologies/grid.hpp"

#include <fmt/format.h>

#include "weir/registry.hpp"

namespace weir {
namespace {

constexpr std::size_t most_dimensions = 32;

}  // namespace

Grid::Grid(const Setting& topology, bool wraps)
    : nodes_per_switch_(topology["nodes_per_switch"].integer<std::uint32_t>()), wraps_(wraps) {
    const Setting& dims = topology["dims"];
    if (dims.items.size() > most_dimensions)
        dims.fail(fmt::format("the limit is {} dimensions", most_dimensions));
    double switches = 1;
    for (const Setting& size : dims.items) switches *= size.number();
    double links = 0;
    for (const Setting& size : dims.items) {
        if (size.number() > 1)
            links += 2 * switches / size.number() * (wraps ? size.number() : size.number() - 1);
    }
    set_size(dims, switches * topology["nodes_per_switch"].number(), switches, links);
    for (const Setting& size : dims.items) dims_.push_back(size.integer<std::uint32_t>());
}

std::vector<Parameter> Grid::parameters() {
    return {
        Parameter{"dims", Type::list, "Switches along each dimension, such as `[8, 8]`."}.of(
            Parameter{"", Type::integer, ""}.at_least(1)),
        Parameter{"nodes_per_switch", Type::integer, "Nodes on each switch."}.at_least(1).by_default("1"),
    };
}

void Grid::list_ports(SwitchId at, std::vector<Port>& ports) const {
    for (std::uint32_t node = 0; node < nodes_per_switch_; ++node) {
        ports.push_back({at * nodes_per_switch_ + node, LinkKind::node});
    }
    std::uint32_t stride = 1;
    for (std::size_t dimension = 0; dimension < dims_.size(); ++dimension) {
        const std::uint32_t size = dims_[dimension];
        const std::uint32_t coordinate = at / stride % size;
        const SwitchId origin = at - coordinate * stride;
        if (has_up(dimension, coordinate)) ports.push_back({origin + (coordinate + 1) % size * stride});
        if (has_down(dimension, coordinate))
            ports.push_back({origin + (coordinate + size - 1) % size * stride});
        stride *= size;
    }
}

namespace {

template <bool Wraps>
class GridModel final : public Grid {
public:
    GridModel(const Setting& topology, const Context& /*context*/) : Grid(topology, Wraps) {}
};

const Registration<Topology, GridModel<false>> mesh{{
    "mesh",
    "A grid of switches, numbered with dimension 0 varying fastest. Routing: `dimension_order`.",
    Grid::parameters(),
}};

const Registration<Topology, GridModel<true>> torus{{
    "torus",
    "A mesh with each dimension closed into a ring. A ring of two has two links between its switches. "
    "Routing: `dimension_order`.",
    Grid::parameters(),
}};

}  // namespace
}  // namespace weir
