#pragma once

#include <optional>

#include "sim/messaging/machine.hpp"

namespace weir {

/// Whether every workload of ranks that is not done can never go on. Unless it `looks_into_buffers`, it takes
/// every letter to be moving, which is much quicker.
std::optional<Stall> find_stall(const Machine& machine, bool looks_into_buffers);

}  // namespace weir
