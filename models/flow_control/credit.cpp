#include "weir/flow_control.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Credit final : public FlowControl {
public:
    Credit(const Setting& credit, const Units& units) : delay_(credit["delay"].time(units)) {}

    [[nodiscard]] Time return_time(Time link_latency) const override { return link_latency + delay_; }

private:
    Time delay_;
};

const Registration<FlowControl, Credit> registration{{
    "credit",
    "A sender counts the room at the other end of its link, and never sends more. Nothing is lost. Credits "
    "take "
    "time to return, but no bandwidth.",
    {Parameter{"delay", Type::time, "Added to the link's latency on a credit's way back."}.by_default("0")},
}};

}  // namespace
}  // namespace weir
