#include "weir/expect.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "sim/report/json.hpp"
#include "sim/study/commands.hpp"
#include "weir/report.hpp"
#include "weir/text.hpp"

namespace weir {
namespace {

/// Results in which nothing is null, to show every path that there is.
Json fullest_results(const Scenario& scenario) {
    Results results;
    results.cause = "?";
    results.congestion.emplace();
    results.deadlock.emplace().cycle.emplace_back();
    for (const Setting& setting : scenario.settings()["workloads"].items) {
        WorkloadResults& workload = results.workloads.emplace_back();
        workload.name = setting.key;
        workload.unfinished = 0;
        workload.fairness = workload.hops = 0;
        workload.latency = workload.network_latency = Distribution{};
        workload.split = {0};
        workload.finish = Time{};
        workload.ranks.emplace().span = Time{1};
        workload.hot_spot = {.cold_network_latency_ns = 0, .cold_wire_ns = 0};
    }
    return json_of(results);
}

/// A path through a null leads to that null.
const Json& look_up(const Json& results, const Setting& expectation) {
    const Json* found = &results;
    const std::size_t prefix = is_about_fit(expectation) ? fit_prefix.size() : 0;
    for (std::string_view rest = std::string_view{expectation.key}.substr(prefix); !found->is_null();) {
        const std::string key{rest.substr(0, rest.find('.'))};
        if (!found->is_object())
            expectation.fail(fmt::format("there is no result {} inside that one", in_quotes(key)));
        if (!found->contains(key)) {
            std::vector<std::string> names;
            for (const auto& item : found->items()) names.push_back(item.key());
            expectation.fail(
                fmt::format("there is no result {} there. {}", in_quotes(key), suggestion(key, names)));
        }
        found = &(*found)[key];
        if (key.size() == rest.size()) break;
        rest.remove_prefix(key.size() + 1);
    }
    return *found;
}

void check_bounds(const Setting& bounds) {
    const std::vector<std::string> names{"min", "max", "near", "within"};
    for (const Setting& bound : bounds.items) {
        if (std::ranges::count(names, bound.key) == 0) {
            bound.fail("unknown key. " + suggestion(bound.key, names) +
                       " To name a result inside another, write a dotted path.");
        }
        if (bound.form != Setting::Form::number)
            bound.fail("expected a plain number, in the unit that the result has");
    }
    const Setting* within = bounds.find("within");
    if (bounds.items.empty() || (within == nullptr) != (bounds.find("near") == nullptr)) {
        bounds.fail("write {min, max}, either or both, or {near, within}");
    }
    if (const Setting* min = bounds.find("min");
        min != nullptr && bounds.find("max") != nullptr && min->number() > bounds["max"].number()) {
        min->fail("is above 'max', so this could never hold");
    }
    if (within != nullptr && (within->number() < 0 || within->number() > 1)) {
        within->fail("is a share of 'near', from 0% to 100%");
    }
}

void check_kind(const Setting& expectation, const Json& sample) {
    if (expectation.form == Setting::Form::null) return;
    if (sample.is_object()) {
        expectation.fail(fmt::format("this is a group of results. Name one by its dotted path, such as {}.{}",
                                     expectation.key, sample.begin().key()));
    }
    if (sample.is_number() && expectation.form == Setting::Form::map) {
        check_bounds(expectation);
    } else if (const Json wanted = json_of(expectation);
               wanted.is_number() != sample.is_number() ||
               (!sample.is_number() && wanted.type() != sample.type())) {
        expectation.fail(fmt::format("this result is a plain {}, so it can never be {}", sample.type_name(),
                                     in_quotes(text_of(wanted, -1))));
    }
}

void check_outcome(const Setting& outcome) {
    std::vector<std::string> names;
    for (const Outcome one : {Outcome::completed, Outcome::deadlock, Outcome::livelock, Outcome::unroutable,
                              Outcome::time_limit}) {
        names.emplace_back(name_of(one));
    }
    if (std::ranges::count(names, outcome.text) == 0) {
        outcome.fail(fmt::format("there is no outcome {}. {}", in_quotes(outcome.text),
                                 suggestion(outcome.text, names)));
    }
}

/// Forgives only the last digits of a double.
bool at_most(double value, double bound) { return value <= bound + 1e-12 * std::abs(bound); }

Finding hold_to_bounds(const Setting& bounds, const Json& found) {
    Finding finding{bounds.key, "", text_of(found, -1), found.is_number()};
    const double value = finding.holds ? found.get<double>() : 0;
    const auto require = [&](bool holds, const std::string& wanted) {
        finding.holds = finding.holds && holds;
        finding.wanted += (finding.wanted.empty() ? "" : " and ") + wanted;
    };
    if (const Setting* min = bounds.find("min"))
        require(at_most(min->number(), value), fmt::format("at least {:.9g}", min->number()));
    if (const Setting* max = bounds.find("max"))
        require(at_most(value, max->number()), fmt::format("at most {:.9g}", max->number()));
    if (const Setting* near = bounds.find("near")) {
        const double within = bounds["within"].number();
        const double slack = within * std::abs(near->number());
        require(at_most(near->number() - slack, value) && at_most(value, near->number() + slack),
                fmt::format("within {:.9g}% of {:.9g}", 100 * within, near->number()));
    }
    return finding;
}

Finding hold(const Setting& expectation, const Json& found) {
    if (expectation.form == Setting::Form::map) return hold_to_bounds(expectation, found);
    const Json wanted = json_of(expectation);
    const bool close =
        wanted.is_number() && found.is_number() && at_most(wanted, found) && at_most(found, wanted);
    return {expectation.key, text_of(wanted, -1), text_of(found, -1), close || wanted == found};
}

std::vector<const Setting*> expectations_of(const Scenario& scenario, bool (*is_wanted)(const Setting&)) {
    std::vector<const Setting*> expectations;
    if (const Setting* all = scenario.settings().find("expect")) {
        for (const Setting& expectation : all->items) {
            if (is_wanted(expectation)) expectations.push_back(&expectation);
        }
    }
    return expectations;
}

}  // namespace

void check_expectations(const Scenario& scenario) {
    const Json samples = fullest_results(scenario);
    for (const Setting* expectation : expectations_of(scenario, is_about_run)) {
        check_kind(*expectation, look_up(samples, *expectation));
        if (expectation->key == "outcome") check_outcome(*expectation);
    }
    Fit fit;
    fit.segments.emplace_back().ns_a_byte = 1;
    const Json fit_samples = json_of(fit);
    for (const Setting* expectation : expectations_of(scenario, is_about_fit)) {
        check_kind(*expectation, look_up(fit_samples, *expectation));
    }
}

std::vector<Finding> judge(const Scenario& scenario, const Fit& fit) {
    check_expectations(scenario);
    const Json json = json_of(fit);
    std::vector<Finding> findings;
    for (const Setting* expectation : expectations_of(scenario, is_about_fit)) {
        findings.push_back(hold(*expectation, look_up(json, *expectation)));
    }
    return findings;
}

std::vector<Finding> judge(const Scenario& scenario, const Results& results) {
    check_expectations(scenario);
    const Json json = json_of(results);
    std::vector<Finding> findings;
    bool names_outcome = false;
    for (const Setting* expectation : expectations_of(scenario, is_about_run)) {
        findings.push_back(hold(*expectation, look_up(json, *expectation)));
        names_outcome = names_outcome || expectation->key == "outcome" || expectation->key == "deadlock.kind";
    }
    if (!names_outcome && results.outcome != Outcome::completed) {
        findings.push_back(
            {"outcome", text_of(name_of(Outcome::completed)), text_of(json["outcome"]), false});
    }
    return findings;
}

}  // namespace weir
