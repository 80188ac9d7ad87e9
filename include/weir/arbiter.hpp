#pragma once

#include <cstdint>
#include <string_view>

#include "weir/interface.hpp"
#include "weir/random.hpp"
#include "weir/units.hpp"

namespace weir {

/// A packet that competes for an output channel, or a channel that competes for a link.
struct Contender {
    Time created{};
    std::uint32_t virtual_network = 0;
    /// A contender for a channel is ranked once, as it joins the queue. This is the precedence of the
    /// queue's latest winner, for arbiters that rank newcomers against those already waiting.
    std::int64_t latest_winner = 0;
    /// This contender's own stream for this contest.
    Random random{0};
};

class Arbiter : public Interface {
public:
    static constexpr std::string_view family = "arbiter";
    struct Context {};

    /// The lowest wins, and equals take turns. Asked only when there is a contest.
    [[nodiscard]] virtual std::int64_t precedence(Contender contender) const = 0;
    /// False promises that all are equal, which spares asking.
    [[nodiscard]] virtual bool ranks() const { return true; }
};

}  // namespace weir
