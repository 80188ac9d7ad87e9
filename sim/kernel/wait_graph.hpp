#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace weir {

/// Who waits for whom, among things numbered by the caller. Whatever waits for nothing is live. Liveness
/// spreads to a waiter when any one, or all, of what it waits for is live, and what it never reaches can
/// never move.
class WaitGraph {
public:
    enum class Needs : std::uint8_t { any, all };

    struct Stuck {
        /// Each waits for the next, and the last for the first. Nothing outside a knot around it could free
        /// it.
        std::vector<std::uint32_t> cycle;
        std::int64_t behind = 0;
    };

    explicit WaitGraph(std::size_t things) : vertex_of_(things, no_vertex) {}

    /// All of one waiter's waits have the same `needs`.
    void add_wait(std::uint32_t waiter, std::uint32_t awaited, Needs needs = Needs::any);
    /// The cycle is empty if everything is live.
    [[nodiscard]] Stuck find_stuck() const;
    /// All that is not live.
    [[nodiscard]] std::vector<std::uint32_t> all_stuck() const;

private:
    static constexpr std::uint32_t no_vertex = ~0U;

    [[nodiscard]] std::vector<std::uint32_t> unmet_needs() const;

    // Only waiters become vertices, since they are usually few.
    std::vector<std::uint32_t> vertex_of_;
    std::vector<std::uint32_t> thing_of_;
    std::vector<std::uint32_t> needed_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> waits_;  ///< A waiter's vertex, and a thing
};

}  // namespace weir
