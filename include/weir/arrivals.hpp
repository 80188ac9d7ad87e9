#pragma once

#include <cstdint>
#include <string_view>

#include "weir/interface.hpp"
#include "weir/random.hpp"
#include "weir/units.hpp"

namespace weir {

/// Where one sender is in its arrival process.
struct ArrivalState {
    Random random;
    Time flit_time{};        ///< On the sender's link
    double message_time{};   ///< Picoseconds that the mean message takes on that link
    double load = 0;         ///< Above 0, and at most 1
    std::int64_t count = 0;  ///< Messages so far
    Time latest{};           ///< When the last of them was due
    double memo = 0;         ///< For the process to keep a figure of its own

    [[nodiscard]] double mean_gap() const { return message_time / load; }
};

/// When an open-loop sender's messages are due.
class Arrivals : public Interface {
public:
    static constexpr std::string_view family = "arrivals";
    struct Context {};

    /// When the next message is due, counted from the workload's start.
    [[nodiscard]] virtual Time next(ArrivalState& state) const = 0;
    /// How many times more the count of messages in a long period varies than a Poisson count would.
    /// Backlog within that noise is not taken for saturation.
    [[nodiscard]] virtual double burstiness() const { return 1; }
};

}  // namespace weir
