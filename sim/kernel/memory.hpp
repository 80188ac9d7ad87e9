#pragma once

namespace weir {

/// The bytes that this process may use: the least of the machine's, its container's and its own limit.
double memory_available();

}  // namespace weir
