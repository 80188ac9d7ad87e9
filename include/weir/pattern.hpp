#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "weir/interface.hpp"
#include "weir/random.hpp"
#include "weir/topology.hpp"

namespace weir {

struct HotSpot {
    NodeId node = 0;
    double fraction = 0;
    NodeId destinations = 0;  ///< That the rest of a sender's traffic is spread over
    NodeId senders = 0;       ///< That may address the hot node
};

/// Who sends to whom.
class Pattern : public Interface {
public:
    static constexpr std::string_view family = "pattern";
    struct Context {
        const Topology& topology;
        const std::vector<NodeId>& senders;
        Random random;
    };

    [[nodiscard]] virtual NodeId destination(NodeId sender, Random& random) const = 0;
    /// Under any seed.
    [[nodiscard]] virtual bool may_send(NodeId /*sender*/, NodeId /*to*/) const { return true; }
    [[nodiscard]] virtual std::optional<HotSpot> hot_spot() const { return std::nullopt; }
};

/// A pattern that gives each sender one destination for the whole run.
class FixedPattern : public Pattern {
public:
    [[nodiscard]] NodeId destination(NodeId sender, Random& /*random*/) const final {
        return destinations_[sender];
    }
    [[nodiscard]] bool may_send(NodeId sender, NodeId to) const override {
        return destinations_[sender] == to;
    }

protected:
    template <class Rule>
    void assign(const Context& context, const Rule& destination_of) {
        destinations_.resize(context.topology.nodes());
        for (const NodeId sender : context.senders) destinations_[sender] = destination_of(sender);
    }

    /// How many bits a node's number has, for patterns that need every combination of them to be a node.
    static unsigned address_bits(const Setting& pattern, const Context& context);

private:
    std::vector<NodeId> destinations_;
};

/// Any of `nodes`, each as likely as the others.
inline NodeId any_node(NodeId nodes, NodeId sender, bool including_sender, Random& random) {
    if (including_sender) return random.below(nodes);
    const NodeId other = random.below(nodes - 1);
    return other < sender ? other : other + 1;
}

/// The `self` key of a pattern that uses `any_node`.
bool includes_sender(const Setting& pattern, const Pattern::Context& context);

}  // namespace weir
