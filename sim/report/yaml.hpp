#pragma once

#include <string>

#include "sim/report/json.hpp"

namespace weir {

/// For a person to read and change.
std::string yaml_text(const Json& json);

}  // namespace weir
