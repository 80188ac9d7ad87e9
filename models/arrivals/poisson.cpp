#include "weir/arrivals.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Poisson final : public Arrivals {
public:
    [[nodiscard]] Time next(ArrivalState& state) const override {
        return state.latest + rounded_time(state.random.exponential() * state.mean_gap());
    }
};

const Registration<Arrivals, Poisson> registration{{
    "poisson",
    "Exponential gaps between messages, with no regard for cycles.",
}};

}  // namespace
}  // namespace weir
