#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class To final : public FixedPattern {
public:
    To(const Setting& pattern, const Context& context) {
        const NodeId target = pattern["node"].node(context.topology.nodes());
        assign(context, [&](NodeId /*sender*/) { return target; });
    }
};

const Registration<Pattern, To> registration{{
    "to",
    "Every sender sends to one node.",
    {Parameter{"node", Type::integer, "The destination."}.at_least(0)},
}};

}  // namespace
}  // namespace weir
