#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Shift final : public FixedPattern {
public:
    Shift(const Setting& pattern, const Context& context) {
        const std::int64_t nodes = context.topology.nodes();
        const std::int64_t by = pattern["by"].integer() % nodes + nodes;
        assign(context, [&](NodeId sender) { return static_cast<NodeId>((sender + by) % nodes); });
    }
};

const Registration<Pattern, Shift> registration{{
    "shift",
    "Each node sends to the node a fixed number further on, wrapping round.",
    {Parameter{"by", Type::integer, "How far. May be negative."}.by_default("1")},
}};

}  // namespace
}  // namespace weir
