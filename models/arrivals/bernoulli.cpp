#include <algorithm>
#include <cmath>

#include "weir/arrivals.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Bernoulli final : public Arrivals {
public:
    /// Draws the number of cycles with no message at once, so that a low load costs no more than a high one.
    [[nodiscard]] Time next(ArrivalState& state) const override {
        if (state.count == 0)
            state.memo = -std::log1p(-std::min(in_picoseconds(state.flit_time) / state.mean_gap(), 1.0));
        const double quiet = std::floor(state.random.exponential() / state.memo);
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
