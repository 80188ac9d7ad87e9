#include "weir/arrivals.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Bursts final : public Arrivals {
public:
    Bursts(const Setting& arrivals, const Context& /*context*/) : length_(arrivals["length"].number()) {}

    [[nodiscard]] Time next(ArrivalState& state) const override {
        const bool first = state.count == 0;
        // A sender starts in a burst as often as it is in one later.
        const bool pauses = state.random.unit() <= (first ? 1 - state.load : 1 / length_);
        const double mean_pause = length_ * (state.mean_gap() - state.message_time);
        const double pause = pauses ? state.random.exponential() * mean_pause : 0;
        return state.latest + rounded_time(first ? pause : state.message_time + pause);
    }

    [[nodiscard]] double burstiness() const override { return 2 * length_ - 1; }

private:
    double length_;
};

const Registration<Arrivals, Bursts> registration{{
    "bursts",
    "On and off: a geometric number of messages at the full speed of the link, then an exponential pause.",
    {Parameter{"length", Type::number, "Mean messages in a burst."}.at_least(1).by_default("16")},
}};

}  // namespace
}  // namespace weir
