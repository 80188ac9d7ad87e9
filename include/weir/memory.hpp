#pragma once

#include <memory_resource>

namespace weir {

/// The bytes that this process may use: the least of the machine's, its container's and its own limit.
double memory_available();
double memory_in_use();

/// Asks for huge pages behind large blocks, which spares most address translations when they are read at
/// random.
std::pmr::memory_resource* huge_pages();

void advise_huge_pages(void* block, std::size_t bytes);

/// Filling a large block then takes a few page faults in place of many thousands.
template <class Container>
void reserve_on_huge_pages(Container& container, std::size_t count) {
    container.reserve(count);
    advise_huge_pages(container.data(), count * sizeof(typename Container::value_type));
}

}  // namespace weir
