#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weir {

/// One rank's place in a collective. Ranks are counted from the root.
struct Member {
    std::int64_t rank = 0;
    std::int64_t ranks = 1;
    std::int64_t bytes = 0;
};

/// A rank sends and receives at most one message in a round, and both ends of a message name the same
/// `phase`.
struct Round {
    static constexpr std::int64_t nobody = -1;

    std::int64_t to = nobody;
    std::int64_t bytes = 0;
    std::int64_t from = nobody;
    std::int64_t phase = 0;
    bool waits = true;  ///< For all so far, before the next round
};

struct Algorithm {
    std::string_view name;
    /// Returns false if there is no such round.
    bool (*round)(const Member& member, std::int64_t index, Round& round);
    /// `auto` takes the first algorithm whose limit the size is within.
    std::int64_t automatic_up_to = 0;
};

struct Collective {
    std::string_view name;
    std::string_view size_means;  ///< Empty if it has no size
    bool has_root = false;
    bool joins_blocks = false;  ///< Its messages may be larger than `size`
    std::vector<Algorithm> algorithms;
};

std::span<const Collective> collectives();

}  // namespace weir
