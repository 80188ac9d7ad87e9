#pragma once

#include <optional>

#include "sim/messaging/machine.hpp"

namespace weir {

/// Ranks that can never go on. A quick look finds only that all have stopped with no letter moving. A
/// thorough one also finds letters that are stuck in buffers, and some ranks that are stuck while others run.
std::optional<Stall> find_stall(const Machine& machine, bool is_thorough);

}  // namespace weir
