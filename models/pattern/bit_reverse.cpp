#include "weir/pattern.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class BitReverse final : public FixedPattern {
public:
    BitReverse(const Setting& pattern, const Context& context) {
        const unsigned bits = address_bits(pattern, context);
        assign(context, [&](NodeId sender) {
            NodeId reversed = 0;
            for (unsigned bit = 0; bit < bits; ++bit) reversed = reversed << 1U | (sender >> bit & 1U);
            return reversed;
        });
    }
};

const Registration<Pattern, BitReverse> registration{{
    "bit_reverse",
    "Reverses the bits of the sender's number. Needs a power of two nodes.",
}};

}  // namespace
}  // namespace weir
