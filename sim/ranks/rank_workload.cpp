#include <algorithm>

#include <fmt/format.h>

#include "sim/ranks/job.hpp"
#include "weir/limits.hpp"
#include "weir/registry.hpp"
#include "weir/wording.hpp"

namespace weir {
namespace {

std::vector<NodeId> as_listed(const Setting& placement, const std::vector<NodeId>& allowed, NodeId nodes) {
    std::vector<NodeId> node_of;
    for (const Setting& item : placement.items) {
        node_of.push_back(item.node(nodes));
        if (!std::ranges::binary_search(allowed, node_of.back()))
            item.fail(fmt::format("node {} is not among this workload's 'nodes'", node_of.back()));
    }
    return node_of;
}

}  // namespace

std::vector<Parameter> RankWorkload::parameters(std::vector<Parameter> own) {
    own.push_back(Parameter{"ranks_per_node", Type::integer, "Ranks on one node talk through `node.memory`."}
                      .at_least(1)
                      .at_most(limits::ranks)
                      .by_default("1"));
    own.push_back(
        Parameter{"placement", Type::word, "Which node each rank is on. A list has one node for each rank."}
            .or_words({"in_order", "random"})
            .of(Parameter{"", Type::integer, ""}.at_least(0))
            .by_default("in_order"));
    return own;
}

RankWorkload::RankWorkload(const Context& context) { add_protocol(context.protocol, context); }

const Protocol& RankWorkload::add_protocol(const Setting& protocol, const Context& context) {
    return *protocols_.emplace_back(make_model<Protocol>(protocol, context.units));
}

void RankWorkload::place(const Setting& workload, const Context& context, std::int64_t count,
                         const Setting& blamed) {
    const std::vector<NodeId> allowed = workload["nodes"].nodes(context.topology.nodes());
    const Setting& placement = workload["placement"];
    if (placement.form == Setting::Form::list) {
        node_of_ = as_listed(placement, allowed, context.topology.nodes());
        if (count != 0 && count != ranks())
            placement.fail(fmt::format("this lists {}, and there are {}", counted(ranks(), "node"),
                                       counted(count, "rank")));
    } else {
        const std::int64_t each = workload["ranks_per_node"].integer();
        const std::int64_t places = each * std::ssize(allowed);
        if (count > places) {
            blamed.fail(fmt::format("{} do not fit on {} at {} a node. Add nodes, or raise ranks_per_node",
                                    counted(count, "rank"), counted(std::ssize(allowed), "node"), each));
        }
        const bool is_random = placement.is("random");
        const std::int64_t filled = count == 0 || is_random ? places : count;
        if (filled > limits::ranks)
            blamed.fail(
                fmt::format("this makes room for {} ranks, and the limit is {}", filled, limits::ranks));
        node_of_.reserve(static_cast<std::size_t>(filled));
        for (std::int64_t at = 0; at < filled; ++at)
            node_of_.push_back(allowed[static_cast<std::size_t>(at / each)]);
        Random random = context.random.stream("placement");
        for (auto left = static_cast<std::uint32_t>(filled); is_random && left > 1; --left)
            std::swap(node_of_[left - 1], node_of_[random.below(left)]);
        if (count != 0) node_of_.resize(static_cast<std::size_t>(count));
    }
    std::vector<bool> is_used(context.topology.nodes());
    for (const NodeId node : node_of_) is_used[node] = true;
    std::ranges::copy_if(allowed, std::back_inserter(nodes_in_use_),
                         [&](NodeId node) { return is_used[node]; });
}

std::vector<std::string> RankWorkload::classes(const std::string& own) const {
    if (std::ranges::none_of(protocols_, &Protocol::sends_control)) return {own};
    return {own, "control"};
}

std::unique_ptr<Agent> RankWorkload::agent() const { return std::make_unique<Job>(*this); }

}  // namespace weir
