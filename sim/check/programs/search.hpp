#pragma once

#include <functional>

#include "sim/check/programs/rehearsal.hpp"

namespace weir {

/// Tries every move that the rules leave open, and calls `on_stuck` with each ending short of the finish
/// until it returns true. Returns whether there was any. Throws OverBudget.
bool can_get_stuck(const RankWorkload& workload, Rules rules, Budget& budget, Offers& offers,
                   const std::function<bool(Rehearsal&)>& on_stuck);

/// Whether some node can come to have no room for a message. It is exact for ranks of fixed order, one to a
/// node, with no wildcard source: their neighbours can send no more than while they stand still.
bool can_overflow(const RankWorkload& workload, Budget& budget);

}  // namespace weir
