#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

// A large network's state is far from the processor. Loops over it look ahead, so that fetches overlap.
namespace weir {

inline constexpr std::size_t foresight = 8;

template <class Thing>
[[gnu::always_inline]] inline void prefetch(const Thing& thing) {
    __builtin_prefetch(&thing);
}

/// Shows `far` an item well after `at`, to fetch what it names. Shows `near` a closer one, for which that has
/// arrived, to fetch what that names in turn.
template <class Item, class Far, class Near>
[[gnu::always_inline]] inline void look_ahead(std::span<Item> items, std::size_t at, const Far& far, const Near& near) {
    far(items[std::min(at + 2 * foresight, items.size() - 1)]);
    near(items[std::min(at + foresight, items.size() - 1)]);
}

}  // namespace weir
