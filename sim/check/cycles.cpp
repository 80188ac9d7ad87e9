#include "sim/check/cycles.hpp"

#include <algorithm>
#include <queue>

#include <boost/graph/strong_components.hpp>
#include <boost/range/iterator_range_core.hpp>

namespace weir {

CycleFinder::CycleFinder(const Dependencies& dependencies, std::span<const Need> needs)
    : components_(dependencies.buffers()), ways_in_(dependencies.buffers()) {
    std::vector<std::pair<Buffer, Buffer>> ends;
    std::vector<Turn> turns;
    for (const Need& need : needs) {
        for (const Buffer option : dependencies.options(need)) {
            ends.emplace_back(need.holder, option);
            turns.push_back({need.holder, option, need.flow, need.count > 1});
        }
    }
    graph_ = Graph{boost::edges_are_unsorted_multi_pass, ends.begin(), ends.end(), turns.begin(),
                   dependencies.buffers()};
    boost::strong_components(
        graph_, boost::make_iterator_property_map(components_.begin(), get(boost::vertex_index, graph_)));
    for (const auto& [from, to] : ends) {
        if (components_[from] == components_[to]) on_cycles_.push_back(from);
    }
    std::ranges::sort(on_cycles_);
    on_cycles_.erase(std::ranges::unique(on_cycles_).begin(), on_cycles_.end());
}

Cycle CycleFinder::lightest(std::span<const Buffer> starts, Budget& budget, const Weight& weight) {
    Cycle best;
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    const std::vector<std::uint32_t> components = components_;
    for (const Buffer start : starts) {
        search_from(start, weight, best, least, budget);
        // Every cycle through it has now been seen.
        components_[start] = ~0U;
    }
    components_ = components;
    return best;
}

/// Dijkstra's search. It stops at the weight to beat, and tidies up only what it reached, so that one from
/// every buffer of a large network stays cheap.
void CycleFinder::search_from(Buffer start, const Weight& weight, Cycle& best, std::int64_t& least,
                              Budget& budget) {
    using Reached = std::pair<std::int64_t, Buffer>;
    const auto weight_of = [&](Buffer buffer) { return weight ? weight(buffer) : 1; };
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> frontier;
    std::vector<Buffer> reached;
    for (frontier.emplace(weight_of(start), start); !frontier.empty() && frontier.top().first < least;) {
        const auto [so_far, at] = frontier.top();
        frontier.pop();
        for (const auto edge : boost::make_iterator_range(out_edges(at, graph_))) {
            const Turn& turn = graph_[edge];
            if (turn.wanted == start && so_far < least) {
                least = so_far;
                for (best = {turn}; best.back().holder != start;)
                    best.push_back(*ways_in_[best.back().holder]);
                std::ranges::reverse(best);
            } else if (turn.wanted != start && components_[turn.wanted] == components_[start] &&
                       ways_in_[turn.wanted] == nullptr) {
                ways_in_[turn.wanted] = &turn;
                reached.push_back(turn.wanted);
                frontier.emplace(so_far + weight_of(turn.wanted), turn.wanted);
            }
        }
    }
    for (const Buffer buffer : reached) ways_in_[buffer] = nullptr;
    budget.spend(std::ssize(reached));
}

}  // namespace weir
