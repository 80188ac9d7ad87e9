#pragma once

#include <memory>

#include "weir/routing.hpp"

namespace weir {

/// The same routing, less its ways over links that have failed.
std::unique_ptr<Routing> without_failed_links(std::unique_ptr<Routing> routing, const Topology& topology);

}  // namespace weir
