#include "sim/check/programs/search.hpp"

#include <algorithm>
#include <unordered_set>

namespace weir {

bool can_get_stuck(const RankWorkload& workload, Rules rules, Budget& budget, Offers& offers,
                   const std::function<bool(Rehearsal&)>& on_stuck) {
    std::vector<Census> census;
    if (!rules.orders_arrivals) {
        // With no census it takes the first match each time. For most programs that is all there is.
        Rehearsal first{workload, rules, budget};
        first.moves(offers);
        if (!first.is_done()) {
            on_stuck(first);
            return true;
        }
        census = first.prompter().take_census();
        if (census.empty()) return false;
        rules.census = &census;
    }

    // A job cannot be copied, so each ending is played from the start. `path` has the move taken at each
    // fork, and how many it has.
    std::vector<std::pair<std::size_t, std::size_t>> path;
    std::unordered_set<std::uint64_t> seen;
    bool has_stuck = false;
    do {
        Rehearsal rehearsal{workload, rules, budget};
        std::vector<Rehearsal::Move> moves = rehearsal.moves(offers);
        for (std::size_t depth = 0; !moves.empty(); moves = rehearsal.moves(offers)) {
            if (depth == path.size() && !seen.insert(rehearsal.fingerprint()).second) break;
            if (depth == path.size()) path.emplace_back(0, moves.size());
            rehearsal.make(moves[path[depth++].first]);
        }
        if (moves.empty() && !rehearsal.is_done()) {
            has_stuck = true;
            if (on_stuck(rehearsal)) return true;
        }
        while (!path.empty() && ++path.back().first == path.back().second) path.pop_back();
    } while (!path.empty());
    return has_stuck;
}

bool can_overflow(const RankWorkload& workload, Budget& budget) {
    return std::ranges::any_of(workload.senders(), [&](NodeId node) {
        const Rules rules{.slowest = node};
        Offers offers;
        Rehearsal rehearsal{workload, rules, budget};
        rehearsal.moves(offers);
        return rehearsal.has_refused();
    });
}

}  // namespace weir
