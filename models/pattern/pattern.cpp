#include "weir/pattern.hpp"

#include <bit>

#include <fmt/format.h>

namespace weir {

unsigned FixedPattern::address_bits(const Setting& pattern, const Context& context) {
    const NodeId nodes = context.topology.nodes();
    if (!std::has_single_bit(nodes)) {
        pattern.fail(
            fmt::format("'{}' needs a power of two nodes, and there are {}. 'expression' can describe any "
                        "other fixed pattern",
                        pattern.kind(), nodes));
    }
    return static_cast<unsigned>(std::countr_zero(nodes));
}

bool includes_sender(const Setting& pattern, const Pattern::Context& context) {
    const bool self = pattern["self"].flag();
    if (!self && context.topology.nodes() == 1)
        pattern.fail("the only node has nobody to send to. Set 'self: true'");
    return self;
}

}  // namespace weir
