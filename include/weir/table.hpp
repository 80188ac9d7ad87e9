#pragma once

#include <functional>
#include <vector>

#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// Reads the CSV file that `file` names, and hands over each row as a record checked against `columns`.
void read_table(const Setting& file, const std::vector<Parameter>& columns,
                const std::function<void(const Setting&)>& take_row);

}  // namespace weir
