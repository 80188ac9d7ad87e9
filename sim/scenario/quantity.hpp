#pragma once

#include <optional>

#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// Reads `setting.text` as a number, or an expression in brackets, and a unit of the parameter's type.
void read_quantity(Setting& setting, const Parameter& parameter, const Constants& constants);

/// A number with whatever unit it was written in.
struct Amount {
    long double number = 0;
    std::string unit = {};  ///< As typed, with the space before it
    Type type = Type::number;
    Setting::Scale scale = Setting::Scale::base;
    long double unit_size = 1;  ///< In what `scale` counts

    [[nodiscard]] long double counted() const { return number * unit_size; }
};

/// Nothing for a word, such as `auto`.
std::optional<Amount> read_amount(std::string_view text, const Constants& constants);

}  // namespace weir
