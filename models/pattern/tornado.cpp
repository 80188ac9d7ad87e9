#include "weir/pattern.hpp"
#include "weir/registry.hpp"
#include "weir/topologies/grid.hpp"

namespace weir {
namespace {

class Tornado final : public FixedPattern {
public:
    Tornado(const Setting& /*pattern*/, const Context& context) {
        const auto* grid = dynamic_cast<const Grid*>(&context.topology);
        const std::vector<std::uint32_t> dims =
            grid != nullptr ? grid->dims() : std::vector{context.topology.nodes()};
        assign(context, [&](NodeId sender) {
            std::uint32_t stride = grid != nullptr ? grid->nodes_per_switch() : 1;
            NodeId target = sender % stride;
            for (const std::uint32_t size : dims) {
                target += (sender / stride + (size + 1) / 2 - 1) % size * stride;
                stride *= size;
            }
            return target;
        });
    }
};

const Registration<Pattern, Tornado> registration{{
    "tornado",
    "Goes ceil(k/2) - 1 switches up every dimension of a grid, k being its size. On other topologies the "
    "nodes count as one ring.",
}};

}  // namespace
}  // namespace weir
