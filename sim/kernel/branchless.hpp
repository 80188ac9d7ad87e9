#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

// Logic that takes no branch, for conditions that a processor cannot predict.
namespace weir {

constexpr bool both(bool one, bool other) {
    return (static_cast<unsigned>(one) & static_cast<unsigned>(other)) != 0;
}
constexpr bool either(bool one, bool other) {
    return (static_cast<unsigned>(one) | static_cast<unsigned>(other)) != 0;
}

template <class Value>
constexpr Value select(bool condition, Value if_true, Value if_false) {
    using Bits = std::conditional_t<sizeof(Value) == sizeof(std::uint64_t), std::uint64_t, std::uint32_t>;
    const auto otherwise = std::bit_cast<Bits>(if_false);
    const Bits mask = Bits{0} - static_cast<Bits>(condition);
    return std::bit_cast<Value>(otherwise ^ ((otherwise ^ std::bit_cast<Bits>(if_true)) & mask));
}

}  // namespace weir
