#pragma once

#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// Reads `setting.text` as a number, or an expression in brackets, and a unit of the parameter's type.
void read_quantity(Setting& setting, const Parameter& parameter, const Constants& constants);

}  // namespace weir
