#include "weir/arrivals.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Periodic final : public Arrivals {
public:
    Periodic(const Setting& arrivals, const Context& /*context*/) : stagger_(arrivals["stagger"].flag()) {}

    [[nodiscard]] Time next(ArrivalState& state) const override {
        // The stream is left where it is, so each call draws the same phase, and rounding never builds up.
        const double phase = stagger_ ? 1 - Random{state.random}.unit() : 0;
        return rounded_time((static_cast<double>(state.count) + phase) * state.mean_gap());
    }

private:
    bool stagger_;
};

const Registration<Arrivals, Periodic> registration{{
    "periodic",
    "Equal gaps between messages.",
    {Parameter{"stagger", Type::flag,
               "Gives each sender a random phase. Otherwise all send at the same instants."}
         .by_default("false")},
}};

}  // namespace
}  // namespace weir
