#pragma once

#include <vector>

#include "sim/check/ways.hpp"

namespace weir {

/// A flow that enters a buffer, and then wants only other targets.
struct AimedFlow {
    Flow ends;
    std::vector<std::uint32_t> choices;  ///< As a message lists them
    bool has_choices = false;            ///< Or else it has one way at each place
    Time approach{};                     ///< Until it can leave for that buffer
    std::int64_t room = 0;               ///< In flits, up to the last target that it stays among
    std::int64_t stay = 0;               ///< How many more targets it goes through
};

/// Some for each target, with those that stay longest first. If `is_loose`, they need only be able to go on
/// to another.
std::vector<std::vector<AimedFlow>> aim_at(const Lanes& lanes, const std::vector<Buffer>& targets,
                                           bool is_loose, Random& random, Budget& budget);

}  // namespace weir
