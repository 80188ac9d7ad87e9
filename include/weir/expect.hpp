#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "weir/check.hpp"
#include "weir/fit.hpp"
#include "weir/results.hpp"
#include "weir/scenario.hpp"

namespace weir {

struct Finding {
    std::string path;
    std::string wanted;
    std::string found;
    bool holds = false;

    [[nodiscard]] std::string sentence() const { return path + " is " + found + ", expected " + wanted; }
};

/// Throws InputError if `expect:` names a result that does not exist, or holds it to something that it cannot
/// be. It needs no run, so that a slip is not found at the end of a long one.
void check_expectations(const Scenario& scenario);

/// One for each key of `expect:`, and one more for a bad outcome that it does not name.
std::vector<Finding> judge(const Scenario& scenario, const Results& results);

/// The same for the `check.` keys, and a bad verdict.
std::vector<Finding> judge(const Scenario& scenario, const CheckResults& results);
/// One for each `fit.` key.
std::vector<Finding> judge(const Scenario& scenario, const Fit& fit);

struct TestResult {
    std::string file;
    std::string error;  ///< Why it could not be run
    std::string reason;
    std::vector<Finding> findings;
    double wall_s = 0;

    [[nodiscard]] bool passed() const;
};

struct TestOptions {
    std::vector<std::string> changes = {};
    unsigned jobs = 1;
    /// Called for one file at a time, in order.
    std::function<void(const TestResult&)> on_result = {};
};

/// By its ending: `.yaml` or `.yml`.
bool is_yaml(const std::filesystem::path& file);
/// Files as they are, and the YAML files anywhere below folders. Throws InputError for a folder with none.
std::vector<std::filesystem::path> scenario_files(const std::vector<std::filesystem::path>& paths);

/// Runs each file, and holds it to its `expect:`.
std::vector<TestResult> test_scenarios(const std::vector<std::filesystem::path>& files,
                                       const TestOptions& options);

std::string junit_xml(const std::vector<TestResult>& results);
std::string json_text(const std::vector<TestResult>& results);

}  // namespace weir
