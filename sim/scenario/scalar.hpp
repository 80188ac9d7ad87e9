#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// A number, a percentage or an expression. Throws ExpressionError.
double plain_number(std::string_view text, const Constants& constants);
/// Nothing unless the whole text is one finite number, written out.
std::optional<long double> literal_number(std::string_view text);
std::optional<bool> literal_flag(std::string_view text);

/// Reads `setting.text` as the parameter's type, and fills in the rest of `setting`.
void read_scalar(Setting& setting, const Parameter& parameter, const Constants& constants);

/// What may be written for a parameter, as in "a time, such as `50 ns`, or `auto`".
std::string accepted_values(const Parameter& parameter);

/// As `read_scalar`, but a value that uses `variables` is left as an expression.
void read_varying(Setting& setting, const Parameter& parameter, const Constants& constants,
                  std::span<const std::string> variables);

}  // namespace weir
