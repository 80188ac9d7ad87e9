#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "sim/fabric/state.hpp"

namespace weir {

/// A unit's way through a switch.
struct Move {
    ChannelId from;
    ChannelId to;
};

/// A batch of moves, in a pile for each Sort and two for those that are not settled yet.
class MovePiles {
public:
    /// Few enough that their state is still in the nearest cache when they are made.
    static constexpr std::size_t batch = 128;
    static constexpr std::size_t contested = sorts::count;
    static constexpr std::size_t undecided = sorts::count + 1;

    [[gnu::always_inline]] void add(std::size_t pile, Move move) { moves_[pile][sizes_[pile]++] = move; }

    [[nodiscard]] std::span<const Move> peek(std::size_t pile) const {
        return {moves_[pile].data(), sizes_[pile]};
    }
    /// Empties a pile. Its moves last until the next `add` to it.
    std::span<const Move> take(std::size_t pile) {
        return {moves_[pile].data(), std::exchange(sizes_[pile], 0)};
    }

private:
    std::array<std::size_t, undecided + 1> sizes_{};
    std::array<std::array<Move, batch>, undecided + 1> moves_;
};

}  // namespace weir
