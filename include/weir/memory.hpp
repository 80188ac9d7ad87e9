#pragma once

#include <memory_resource>

namespace weir {

/// The bytes that this process may use: the least of the machine's, its container's and its own limit.
double memory_available();
double memory_in_use();

/// Asks for huge pages behind large blocks, which spares most address translations when they are read at
/// random.
std::pmr::memory_resource* huge_pages();

}  // namespace weir
