#pragma once

#include "weir/parameter.hpp"

namespace weir {

/// The whole scenario as one record. `routing` has no default here, because that depends on the topology.
Parameter scenario_keys();

}  // namespace weir
