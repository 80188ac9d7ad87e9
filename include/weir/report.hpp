#pragma once

#include <string>
#include <string_view>

#include "weir/run.hpp"
#include "weir/scenario.hpp"

namespace weir {

std::string_view version();
std::string_view name_of(Outcome outcome);

/// For a person.
std::string summary(const Scenario& scenario, const Results& results);
std::string status_line(const Progress& progress);
/// One object, with the resolved scenario in it.
std::string json_text(const Scenario& scenario, const Results& results);
/// A row for each of `results.links`.
std::string links_csv(const Results& results);
/// A row for each rank of each workload.
std::string ranks_csv(const Results& results);

}  // namespace weir
