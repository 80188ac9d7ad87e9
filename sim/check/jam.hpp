#pragma once

#include <vector>

#include "sim/check/inquiry.hpp"

namespace weir {

/// The cycle's buffers, and as few more of the knot's as leave its packets no other way on.
std::vector<Buffer> buffers_to_fill(const Dependencies& dependencies, const std::vector<Need>& knot,
                                    const Cycle& cycle);

/// Aims traffic at some buffers in several ways, and returns whether one run deadlocked. If `is_loose`, a few
/// of them are picked by chance for each run.
bool jam(Inquiry& inquiry, const std::vector<Buffer>& targets, bool is_loose, Random& random, Budget& budget);

}  // namespace weir
