#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/fat_tree.hpp"

namespace weir {
namespace {

class NearestAncestor final : public Routing {
public:
    NearestAncestor(const Setting& routing, const Context& context)
        : tree_(shape<FatTree>(routing, context)),
          choice_(routing["up"].is("adaptive") ? Choice::open : Choice::committed),
          by_destination_(routing["up"].is("destination")),
          paths_(routing["up"].is("flow_hash") ? tree_.level_of(tree_.switches() - 1).pod_switches : 0),
          random_(context.random) {
        subtrees_.reserve(tree_.switches());
        for (SwitchId at = 0; at < tree_.switches(); ++at) {
            const FatTree::Level& level = tree_.level_of(at);
            subtrees_.push_back({tree_.first_node_below(at), level.nodes_per_port, level.uplinks});
        }
    }

    /// A flow's hash picks a top switch, and each step up uses one digit of that.
    [[nodiscard]] std::uint32_t first_state(NodeId source, NodeId destination,
                                            std::uint32_t /*which*/) const override {
        return paths_ == 0 ? 0 : random_.stream(source).stream(destination).below(paths_);
    }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        const Subtree& below = subtrees_[query.at];
        // A destination before the subtree wraps round to a large offset.
        const NodeId offset = query.destination - below.first_node;
        if (offset < below.nodes_per_port * tree_.arity()) {
            hops.push_back({.port = offset / below.nodes_per_port});
            return Choice::committed;
        }
        if (by_destination_ || paths_ != 0) {
            const std::uint32_t digits =
                by_destination_ ? query.destination / below.nodes_per_port : query.state;
            hops.push_back(
                {.port = tree_.arity() + digits % below.uplinks, .state = query.state / below.uplinks});
        } else {
            hops.push_back({.port = tree_.arity(), .ports = below.uplinks});
        }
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
    bool by_destination_;
    std::uint32_t paths_;  ///< Zero unless flows are hashed
    Random random_;
    std::vector<Subtree> subtrees_;
};

const Registration<Routing, NearestAncestor> registration{{
    "nearest_ancestor",
    "On a fat tree: up until the destination is below, then down.",
    {Parameter{"up", Type::word,
               "How each packet picks an uplink: by chance, by a digit of its destination, by a hash of its "
               "two nodes and the seed, or the one that has a free channel with the most room."}
         .or_words({"random", "destination", "flow_hash", "adaptive"})
         .by_default("random")},
}};

}  // namespace
}  // namespace weir
