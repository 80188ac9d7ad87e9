#pragma once

#include <cstdint>
#include <vector>

#include "weir/ranks.hpp"

namespace weir {

/// A GOAL file, read and checked.
struct Schedule {
    /// In the order in which those that are eligible together go.
    enum class Kind : std::uint8_t { send, receive, calc };

    struct Task {
        std::int64_t amount = 0;  ///< Bytes or picoseconds
        RankId peer = 0;
        std::uint32_t tag = 0;
        std::uint32_t line = 0;
        std::uint32_t first_dependent = 0;  ///< They end where the next task's begin
        std::uint32_t needs = 0;
        std::uint16_t processor = 0;
        Kind kind = Kind::calc;
        bool any_tag : 1 = false;
        bool tells_begun : 1 = false;
    };

    struct Dependent {
        std::uint32_t task : 31;
        bool needs_only_start : 1;
    };

    struct Range {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    Place place;
    std::vector<Range> ranks;
    std::vector<Task> tasks;  ///< And one more, which ends the last one's dependents
    std::vector<Dependent> dependents;
    RankWorkload::Wildcards wildcards;
    Bytes largest_message;
    bool names_other_nics = false;
};

/// Throws InputError.
Schedule read_schedule(const Setting& file);
/// Names two sends or receives of one rank that could match the same partner, and that may go in either
/// order.
std::string unordered_pair(const Schedule& schedule);

}  // namespace weir
