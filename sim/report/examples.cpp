#include <array>

#include "weir/manual.hpp"

namespace weir {

std::span<const Example> examples() {
    static constexpr auto all = std::to_array<Example>({
#include "examples.inc"
    });
    return all;
}

}  // namespace weir
