#include "sim/kernel/wait_graph.hpp"

#include <algorithm>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range_core.hpp>

namespace weir {
namespace {

using Edges = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
using Digraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                   boost::no_property, std::uint32_t, std::size_t>;

Digraph digraph(const Edges& edges, std::size_t vertices) {
    return {boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
            static_cast<std::uint32_t>(vertices)};
}

/// The lowest vertex of a knot: a strong component that has edges and that none of them leaves.
std::uint32_t vertex_in_knot(const Digraph& graph) {
    std::vector<std::uint32_t> component(num_vertices(graph));
    boost::strong_components(
        graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
    // Components are numbered in the order that they close, so the first with an edge leads to no other.
    std::pair best{~0U, ~0U};
    for (std::uint32_t vertex = 0; vertex < component.size(); ++vertex) {
        if (out_degree(vertex, graph) > 0) best = std::min(best, {component[vertex], vertex});
    }
    return best.second;
}

std::vector<std::uint32_t> shortest_cycle_through(std::uint32_t start, const Digraph& graph) {
    constexpr std::uint32_t unreached = ~0U;
    std::vector<std::uint32_t> previous(num_vertices(graph), unreached);
    std::vector<std::uint32_t> queue{start};
    for (std::size_t next = 0; previous[start] == unreached; ++next) {
        const std::uint32_t vertex = queue.at(next);
        for (const std::uint32_t onward : boost::make_iterator_range(adjacent_vertices(vertex, graph))) {
            if (previous[onward] != unreached) continue;
            previous[onward] = vertex;
            queue.push_back(onward);
        }
    }
    std::vector<std::uint32_t> cycle{previous[start]};
    while (cycle.back() != start) cycle.push_back(previous[cycle.back()]);
    std::ranges::reverse(cycle);
    return cycle;
}

}  // namespace

void WaitGraph::add_wait(std::uint32_t waiter, std::uint32_t awaited, Needs needs) {
    std::uint32_t& vertex = vertex_of_[waiter];
    if (vertex == no_vertex) {
        vertex = static_cast<std::uint32_t>(thing_of_.size());
        thing_of_.push_back(waiter);
        needed_.push_back(0);
    }
    needed_[vertex] = needs == Needs::any ? 1 : needed_[vertex] + 1;
    waits_.emplace_back(vertex, awaited);
}

/// By vertex. Zero means live.
std::vector<std::uint32_t> WaitGraph::unmet_needs() const {
    std::vector<std::uint32_t> unmet = needed_;
    std::vector<std::uint32_t> newly_live;
    const auto meet_one = [&](std::uint32_t waiter) {
        if (unmet[waiter] == 1) newly_live.push_back(waiter);
        if (unmet[waiter] > 0) --unmet[waiter];
    };
    Edges awaited_by;
    for (const auto& [waiter, awaited] : waits_) {
        if (vertex_of_[awaited] == no_vertex) {
            meet_one(waiter);
        } else {
            awaited_by.emplace_back(vertex_of_[awaited], waiter);
        }
    }
    const Digraph graph = digraph(awaited_by, unmet.size());
    while (!newly_live.empty()) {
        const std::uint32_t live = newly_live.back();
        newly_live.pop_back();
        for (const std::uint32_t waiter : boost::make_iterator_range(adjacent_vertices(live, graph)))
            meet_one(waiter);
    }
    return unmet;
}

std::vector<std::uint32_t> WaitGraph::all_stuck() const {
    const std::vector<std::uint32_t> unmet = unmet_needs();
    std::vector<std::uint32_t> stuck;
    for (std::size_t vertex = 0; vertex < unmet.size(); ++vertex) {
        if (unmet[vertex] > 0) stuck.push_back(thing_of_[vertex]);
    }
    return stuck;
}

WaitGraph::Stuck WaitGraph::find_stuck() const {
    const std::vector<std::uint32_t> unmet = unmet_needs();
    Edges among_stuck;
    for (const auto& [waiter, awaited] : waits_) {
        const std::uint32_t other = vertex_of_[awaited];
        if (unmet[waiter] > 0 && other != no_vertex && unmet[other] > 0)
            among_stuck.emplace_back(waiter, other);
    }
    if (among_stuck.empty()) return {};

    const Digraph graph = digraph(among_stuck, unmet.size());
    Stuck stuck{shortest_cycle_through(vertex_in_knot(graph), graph)};
    for (std::uint32_t& member : stuck.cycle) member = thing_of_[member];
    stuck.behind = std::ssize(unmet) - std::ranges::count(unmet, 0U) - std::ssize(stuck.cycle);
    return stuck;
}

}  // namespace weir
