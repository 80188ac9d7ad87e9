#pragma once

#include <string>
#include <string_view>

namespace weir {

/// A user's words as one cell, which no spreadsheet takes for a formula.
std::string csv_cell(std::string_view words);

}  // namespace weir
