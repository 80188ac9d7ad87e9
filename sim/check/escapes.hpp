#pragma once

#include <vector>

#include "sim/check/ways.hpp"

namespace weir {

/// The test for adaptive routing under wormhole switching, where a packet that waits still holds the buffers
/// behind it. It looks for a rank for each buffer, such that wherever a packet in it may come to wait, it has
/// a way on of lower rank. Then the lowest of any stuck buffers could move. Returns those that get none.
/// `ranks` is a first guess, and none of it may be too high.
std::vector<bool> buffers_without_escape(const Lanes& lanes, Ways& ways, std::vector<std::uint32_t> ranks);

}  // namespace weir
