#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class ByExpression final : public FixedPattern {
public:
    ByExpression(const Setting& pattern, const Context& context) {
        const Setting& to = pattern["to"];
        assign(context, [&](NodeId sender) { return to.node_for(sender, context.topology.nodes()); });
    }
};

const Registration<Pattern, ByExpression> registration{{
    "expression",
    "Each node sends to the node that an expression gives.",
    {Parameter{"to", Type::expression, "The destination, such as `(node + 3) % nodes`."}},
}};

}  // namespace
}  // namespace weir
