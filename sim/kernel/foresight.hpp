#pragma once

#include <cstddef>

// A large network's state is far from the processor. Loops over it look ahead, so that fetches overlap.
namespace weir {

inline constexpr std::size_t foresight = 16;

template <class Thing>
[[gnu::always_inline]] inline void prefetch(const Thing& thing) {
    __builtin_prefetch(&thing);
    asm volatile("");  // Or GCC drops calls to functions that only prefetch, as having no effect
}

/// For a thing of unknown size.
template <class Thing>
[[gnu::always_inline]] inline void prefetch_two_lines(const Thing& thing) {
    constexpr std::size_t cache_line = 64;
    prefetch(thing);
    prefetch(*(reinterpret_cast<const char*>(&thing) + cache_line));
}

}  // namespace weir
