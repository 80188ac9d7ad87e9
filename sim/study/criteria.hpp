#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/report/json.hpp"
#include "sim/scenario/checker.hpp"
#include "weir/expect.hpp"

// A criterion is a key of `expect:`, or a requirement: a dotted path into results, and what should be there.
namespace weir {

/// Results in which nothing is null, to show every path that there is.
Json fullest_results(const std::vector<std::string>& workloads);
std::vector<std::string> workload_names(const Scenario& scenario);

std::vector<Setting> expectations_of(const Scenario& scenario, bool (*is_wanted)(const Setting&));
/// From `PATH>=X`, `PATH<=X` or `PATH=X`.
Setting read_requirement(std::string_view text, const Place& place, Checker& checker);

/// Throws InputError if it could never hold.
void check_criterion(const Setting& criterion, const Json& fullest);
Finding hold(const Setting& expectation, const Json& results);
/// One for each, and one more for a bad outcome that none of them names.
std::vector<Finding> judge_run(std::span<const Setting> criteria, const Json& results);

}  // namespace weir
