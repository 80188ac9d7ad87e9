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
/// One page that needs no other file. The run must have kept its history.
std::string html_report(const Scenario& scenario, const Results& results);
/// For Perfetto. The run must have been traced.
std::string trace_json(const Results& results);
/// A row for each of `results.links`.
std::string links_csv(const Results& results);
/// A row for each rank of each workload.
std::string ranks_csv(const Results& results);

}  // namespace weir
