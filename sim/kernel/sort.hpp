#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <vector>

namespace weir {

/// Sorts stably by a member `offset` of at most 16 bits. A comparison sort would cost more than the events
/// do, because its branches cannot be predicted; two passes of counting have none.
template <class Entry>
void sort_by_offset(std::vector<Entry>& entries, std::vector<Entry>& scratch, unsigned offset_bits) {
    constexpr std::size_t few = 12;
    if (entries.size() <= few) {
        for (auto next = entries.begin(); next != entries.end(); ++next) {
            const Entry entry = *next;
            auto place = next;
            for (; place != entries.begin() && place[-1].offset > entry.offset; --place) *place = place[-1];
            *place = entry;
        }
        return;
    }
    const unsigned digit_bits = (offset_bits + 1) / 2;
    const std::uint32_t digits = 1U << digit_bits;
    scratch.resize(entries.size());
    for (const unsigned shift : {0U, digit_bits}) {
        std::array<std::uint32_t, 256> starts{};
        for (const Entry& entry : entries) ++starts[entry.offset >> shift & (digits - 1)];
        std::exclusive_scan(starts.begin(), starts.begin() + digits, starts.begin(), 0U);
        for (const Entry& entry : entries) scratch[starts[entry.offset >> shift & (digits - 1)]++] = entry;
        entries.swap(scratch);
    }
}

}  // namespace weir
