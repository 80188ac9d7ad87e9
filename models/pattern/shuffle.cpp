#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Shuffle final : public FixedPattern {
public:
    Shuffle(const Setting& pattern, const Context& context) {
        const NodeId nodes = 1U << address_bits(pattern, context);
        assign(context, [&](NodeId sender) { return 2 * sender % nodes + 2 * sender / nodes; });
    }
};

const Registration<Pattern, Shuffle> registration{{
    "shuffle",
    "Rotates the bits of the sender's number left by one. Needs a power of two nodes.",
}};

}  // namespace
}  // namespace weir
