#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "collectives.hpp"
#include "weir/ranks.hpp"

namespace weir {

/// The places of the names that a step's expressions may use. Those that `as` gives follow, outermost first.
namespace variable {
inline constexpr std::size_t rank = 0;
inline constexpr std::size_t ranks = 1;
inline constexpr std::size_t innermost = 2;
inline constexpr std::size_t none = 3;
inline constexpr std::size_t any = 4;
inline constexpr std::size_t first_named = 5;
}  // namespace variable

/// What `none` and `any` stand for: nothing that arithmetic on a rank would give by accident.
inline constexpr double no_peer = -0x1p60;
inline constexpr double wildcard = -0x1p61;

/// A number in a step, worked out beforehand if it is the same for every rank and every time round.
struct Amount {
    const Setting* setting = nullptr;
    double value = 0;  ///< In picoseconds or bytes. With an expression, what one of its unit is

    [[nodiscard]] bool varies() const { return setting != nullptr && setting->expression; }
};

/// A program is a flat list of these. A group's steps follow it.
struct Step {
    enum class Kind : std::uint8_t {
        group,
        compute,
        send,
        isend,
        recv,
        irecv,
        sendrecv,
        waitall,
        wait_oldest,
        wait_any,
        collective
    };
    static constexpr std::uint32_t top = ~0U;

    Kind kind = Kind::group;
    const Setting* setting = nullptr;  ///< Of its action
    std::uint32_t parent = top;
    std::uint32_t end = 0;  ///< The place after it and its group
    /// Each step that repeats, and each around it, has a counter of its own.
    std::uint32_t counters = 0;
    bool repeats = false;
    bool when_uses_own_counter = false;
    std::vector<std::uint32_t> named_counters{};

    Amount when{.value = 1};
    Amount repeat{.value = 1};
    Amount amount{};  ///< A time or a size
    Amount to{};
    Amount from{};
    Amount tag{};
    Amount root{};
    const Protocol* protocol = nullptr;
    const Collective* collective = nullptr;
    const Algorithm* algorithm = nullptr;  ///< Or automatic
};

Parameter steps_key();
std::unique_ptr<Execution> execute(std::span<const Step> steps, RankId ranks, const PacketFormat& format);

}  // namespace weir
