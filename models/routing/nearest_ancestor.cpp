#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/fat_tree.hpp"

namespace weir {
namespace {

class NearestAncestor final : public Routing {
public:
    NearestAncestor(const Setting& routing, const Context& context)
        : tree_(shape<FatTree>(routing, context)),
          choice_(routing["up"].is("adaptive") ? Choice::open : Choice::committed) {
        subtrees_.reserve(tree_.switches());
        for (SwitchId at = 0; at < tree_.switches(); ++at) {
            const FatTree::Level& level = tree_.level_of(at);
            subtrees_.push_back({tree_.first_node_below(at), level.nodes_per_port, level.uplinks});
        }
    }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        const Subtree& below = subtrees_[query.at];
        // A destination before the subtree wraps round to a large offset.
        const NodeId offset = query.destination - below.first_node;
        if (offset < below.nodes_per_port * tree_.arity()) {
            hops.push_back({.port = offset / below.nodes_per_port});
            return Choice::committed;
        }
        hops.push_back({.port = tree_.arity(), .ports = below.uplinks});
        return choice_;
    }

private:
    struct Subtree {
        NodeId first_node;
        NodeId nodes_per_port;
        std::uint32_t uplinks;
    };

    const FatTree& tree_;
    Choice choice_;
    std::vector<Subtree> subtrees_;
};

const Registration<Routing, NearestAncestor> registration{{
    "nearest_ancestor",
    "On a fat tree: up until the destination is below, then down.",
    {Parameter{
        "up", Type::word,
        "How each packet picks an uplink: by chance, or the one that has a free channel with the most room."}
         .or_words({"random", "adaptive"})
         .by_default("random")},
}};

}  // namespace
}  // namespace weir
