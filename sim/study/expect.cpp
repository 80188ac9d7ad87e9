#include "weir/expect.hpp"

#include "sim/study/commands.hpp"
#include "sim/study/criteria.hpp"

namespace weir {

void check_expectations(const Scenario& scenario) {
    if (scenario.settings().find("expect") == nullptr) return;
    const Json samples = fullest_results(workload_names(scenario));
    for (const Setting& expectation : expectations_of(scenario, is_about_run))
        check_criterion(expectation, samples);
    Fit fit;
    fit.segments.emplace_back().ns_a_byte = 1;
    for (const Setting& expectation : expectations_of(scenario, is_about_fit))
        check_criterion(expectation, json_of(fit));
}

std::vector<Finding> judge(const Scenario& scenario, const Fit& fit) {
    check_expectations(scenario);
    const Json json = json_of(fit);
    std::vector<Finding> findings;
    for (const Setting& expectation : expectations_of(scenario, is_about_fit))
        findings.push_back(hold(expectation, json));
    return findings;
}

std::vector<Finding> judge(const Scenario& scenario, const Results& results) {
    check_expectations(scenario);
    return judge_run(expectations_of(scenario, is_about_run), json_of(results));
}

}  // namespace weir
