#pragma once

#include <optional>

#include "sim/messaging/machine.hpp"
#include "weir/results.hpp"

namespace weir {

/// Finds what can never move again, whatever else still flows. Slowness and congestion cannot set it off.
std::optional<Deadlock> find_deadlock(const Machine& machine);

}  // namespace weir
