#pragma once

#include "weir/setting.hpp"

// Which command's results an expectation is about.
namespace weir {

inline bool is_about_fit(const Setting& expectation) { return expectation.key.starts_with("fit."); }
inline bool is_about_check(const Setting& expectation) { return expectation.key.starts_with("check."); }
inline bool is_about_run(const Setting& expectation) {
    return !is_about_check(expectation) && !is_about_fit(expectation);
}

}  // namespace weir
