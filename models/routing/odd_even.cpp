#include "turn_routing.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class OddEven final : public TurnRouting {
public:
    using TurnRouting::TurnRouting;

private:
    [[nodiscard]] bool allows(Heading from, Heading to, std::uint32_t column) const override {
        return column % 2 == 0 ? from != east : to != west;
    }
};

const Registration<Routing, OddEven> registration{{
    "odd_even",
    "On a mesh of two dimensions: minimal and adaptive, with no turn out of east in an even column, and none "
    "into west in an odd one.",
}};

}  // namespace
}  // namespace weir
