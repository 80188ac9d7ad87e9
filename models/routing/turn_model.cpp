#include <array>

#include "turn_routing.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class TurnModel final : public TurnRouting {
public:
    TurnModel(const Setting& routing, const Context& context) : TurnRouting(routing, context) {
        const auto forbid = [&](std::string_view turn) {
            constexpr std::string_view headings = " ewns";
            forbidden_.at(headings.find(turn[0])).at(headings.find(turn[1])) = true;
        };
        if (const Setting* turns = routing.find("forbid")) {
            for (const Setting& turn : turns->items) forbid(turn.text);
        } else {
            forbid("nw");
            forbid("sw");
        }
    }

private:
    [[nodiscard]] bool allows(Heading from, Heading to, std::uint32_t /*column*/) const override {
        return !forbidden_[from][to];
    }

    std::array<std::array<bool, 5>, 5> forbidden_{};
};

const Registration<Routing, TurnModel> registration{{
    "turn_model",
    "On a mesh of two dimensions: minimal and adaptive, with some turns forbidden. East is up dimension 0, "
    "and north up dimension 1.",
    {Parameter{"forbid", Type::list,
               "`NW` is moving north and then west. Without it, `[NW, SW]`, which is west-first."}
         .optional()
         .of(Parameter{"", Type::word, ""}.or_words({"ne", "nw", "se", "sw", "en", "es", "wn", "ws"}))},
}};

}  // namespace
}  // namespace weir
