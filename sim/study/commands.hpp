#pragma once

#include "weir/setting.hpp"

namespace weir {

inline constexpr std::string_view fit_prefix = "fit.";

inline bool is_about_fit(const Setting& expectation) { return expectation.key.starts_with(fit_prefix); }

/// Paths under `check.` are kept for results that are not a run's.
inline bool is_about_run(const Setting& expectation) {
    return !expectation.key.starts_with("check.") && !is_about_fit(expectation);
}

}  // namespace weir
