#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Uniform final : public Pattern {
public:
    Uniform(const Setting& pattern, const Context& context)
        : nodes_(context.topology.nodes()), self_(includes_sender(pattern, context)) {}

    [[nodiscard]] NodeId destination(NodeId sender, Random& random) const override {
        return any_node(nodes_, sender, self_, random);
    }

    [[nodiscard]] bool may_send(NodeId sender, NodeId to) const override { return self_ || sender != to; }

private:
    NodeId nodes_;
    bool self_;
};

const Registration<Pattern, Uniform> registration{{
    "uniform",
    "Each message goes to any node of the network, by chance.",
    {Parameter{"self", Type::flag, "Whether a sender may draw itself."}.by_default("false")},
}};

}  // namespace
}  // namespace weir
