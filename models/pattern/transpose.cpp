#include <cmath>

#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Transpose final : public FixedPattern {
public:
    Transpose(const Setting& pattern, const Context& context) {
        const NodeId nodes = context.topology.nodes();
        const auto side = static_cast<NodeId>(std::lround(std::sqrt(nodes)));
        if (side * side != nodes) {
            pattern.fail("'transpose' needs a square number of nodes, and there are " +
                         std::to_string(nodes));
        }
        assign(context, [&](NodeId sender) { return sender % side * side + sender / side; });
    }
};

const Registration<Pattern, Transpose> registration{{
    "transpose",
    "With the nodes laid out in a square, (x, y) sends to (y, x). Needs a square number of nodes.",
}};

}  // namespace
}  // namespace weir
