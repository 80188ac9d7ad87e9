#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class BitComplement final : public FixedPattern {
public:
    BitComplement(const Setting& pattern, const Context& context) {
        const NodeId all_bits = (1U << address_bits(pattern, context)) - 1;
        assign(context, [&](NodeId sender) { return sender ^ all_bits; });
    }
};

const Registration<Pattern, BitComplement> registration{{
    "bit_complement",
    "Flips every bit of the sender's number. Needs a power of two nodes.",
}};

}  // namespace
}  // namespace weir
