#pragma once

#include "weir/setting.hpp"

namespace weir {

/// Paths under `check.` and `fit.` are kept for results that are not a run's.
inline bool is_about_run(const Setting& expectation) {
    return !expectation.key.starts_with("check.") && !expectation.key.starts_with("fit.");
}

}  // namespace weir
