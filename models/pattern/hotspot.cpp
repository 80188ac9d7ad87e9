#include <algorithm>

#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class WithHotSpot final : public Pattern {
public:
    WithHotSpot(const Setting& pattern, const Context& context)
        : nodes_(context.topology.nodes()), self_(includes_sender(pattern, context)) {
        hot_.node = pattern["node"].node(nodes_);
        hot_.fraction = pattern["fraction"].number();
        hot_.destinations = self_ ? nodes_ : nodes_ - 1;
        hot_.senders = static_cast<NodeId>(
            std::ranges::count_if(context.senders, [&](NodeId sender) { return may_address(sender); }));
    }

    [[nodiscard]] NodeId destination(NodeId sender, Random& random) const override {
        if (may_address(sender) && random.unit() <= hot_.fraction) return hot_.node;
        return any_node(nodes_, sender, self_, random);
    }

    [[nodiscard]] std::optional<HotSpot> hot_spot() const override { return hot_; }

    [[nodiscard]] bool may_send(NodeId sender, NodeId to) const override { return self_ || sender != to; }

private:
    [[nodiscard]] bool may_address(NodeId sender) const { return self_ || sender != hot_.node; }

    NodeId nodes_;
    bool self_;
    HotSpot hot_;
};

const Registration<Pattern, WithHotSpot> registration{{
    "hotspot",
    "A fraction of the messages goes to one node, and the rest is uniform.",
    {
        Parameter{"node", Type::integer, "The hot node."}.at_least(0).by_default("0"),
        Parameter{"fraction", Type::fraction, "The share of messages aimed at it."},
        Parameter{"self", Type::flag,
                  "Whether a sender may draw itself. If not, the hot node sends uniformly."}
            .by_default("false"),
    },
}};

}  // namespace
}  // namespace weir
