#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <utility>

#include "sim/fabric/state.hpp"

namespace weir {

/// A unit's way through a switch.
struct Move {
    Channel* channel = nullptr;
    Input* input = nullptr;
    Output* output = nullptr;
    ChannelId from;
    ChannelId to;
};

struct Bid {
    Move move;
    std::uint32_t turn = 0;  ///< The least at an output wins
    std::uint32_t sort = 0;
};

/// A batch of moves, in a pile for each Sort and one for those that were beaten.
class MovePiles {
public:
    /// Few enough that their state is still in the nearest cache when they are made.
    static constexpr std::size_t batch = 192;
    /// It has all the bits of any Sort, so that one instruction sends a move there.
    static constexpr std::uint32_t beaten = 15;

    /// Deals out up to a batch of bids, whose outputs have heard them all.
    [[gnu::noinline]] void deal(std::span<const Bid> bids) {
        // Counts in memory would make each bid wait for the one before.
        std::uint64_t low = 0;
        std::uint64_t high = 0;
        for (const Bid& bid : bids) {
            const std::uint32_t if_beaten =
                0U - static_cast<std::uint32_t>(bid.move.output->best_bid != bid.turn);
            const std::size_t pile = (bid.sort | if_beaten) & beaten;
            moves_[pile][static_cast<std::uint8_t>((pile < 8 ? low : high) >> (8 * pile % 64))] = bid.move;
            low += steps[pile][0];
            high += steps[pile][1];
        }
        counts_ = {low, high};
    }

    [[nodiscard]] std::span<const Move> operator[](std::size_t pile) const {
        return {moves_[pile].data(), static_cast<std::uint8_t>(counts_[pile / 8] >> (8 * pile % 64))};
    }

private:
    static_assert(batch <= 255, "each pile is counted in a byte");
    using Counts = std::array<std::uint64_t, 2>;
    static constexpr std::array<Counts, beaten + 1> steps = [] {
        std::array<Counts, beaten + 1> all{};
        for (std::size_t pile = 0; pile <= beaten; ++pile)
            all[pile][pile / 8] = std::uint64_t{1} << (8 * pile % 64);
        return all;
    }();

    Counts counts_{};
    std::array<std::array<Move, batch>, beaten + 1> moves_;
};

}  // namespace weir
