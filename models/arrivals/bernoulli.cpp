#include <cmath>

#include "weir/arrivals.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Bernoulli final : public Arrivals {
public:
    /// Draws the number of cycles with no message at once, so that a low load costs no more than a high one.
    [[nodiscard]] Time next(ArrivalState& state) const override {
        const double chance = in_picoseconds(state.flit_time) / state.mean_gap();
        const double quiet = chance >= 1 ? 0 : std::floor(state.random.exponential() / -std::log1p(-chance));
        const Time from = state.count == 0 ? Time{} : state.latest + state.flit_time;
        return from + rounded_time(quiet * in_picoseconds(state.flit_time));
    }
};

const Registration<Arrivals, Bernoulli> registration{{
    "bernoulli",
    "In each cycle of its link, a sender makes a message with a fixed chance.",
}};

}  // namespace
}  // namespace weir
