#include "weir/expect.hpp"

#include "tests/support.hpp"

namespace weir::test {
namespace {

bool holds(const Changes& changes) {
    const Scenario scenario = Scenario::parse(one_message, "test.yaml", changes);
    return std::ranges::all_of(judge(scenario, run(scenario)), &Finding::holds);
}

TEST_CASE("an expectation holds exactly when its result is in bounds") {
    const auto [expectation, expected] = GENERATE(table<std::string, bool>({
        {"time_ns=37", true},
        {"time_ns=37.001", false},
        {"time_ns={min: 37, max: 37}", true},
        {"time_ns={min: 38}", false},
        {"time_ns={max: 36}", false},
        {"time_ns={near: 40, within: 8%}", true},
        {"time_ns={near: 40, within: 7%}", false},
        {"outcome=completed", true},
        {"outcome=deadlock", false},
        {"workloads.main.saturated=false", true},
        {"workloads.main.latency_ns=null", false},
        {"deadlock=null", true},
        {"deadlock.blocked={min: 0}", false},
    }));
    CAPTURE(expectation);
    CHECK(holds({"expect." + expectation}) == expected);
}

TEST_CASE("a bad outcome fails unless it is named") {
    CHECK_FALSE(holds({"run.limit=1 ns", "expect.nodes=4"}));
    CHECK(holds({"run.limit=1 ns", "expect.outcome=time_limit"}));
}

TEST_CASE("an expectation that could never hold, or never fail, is refused") {
    const auto [expectation, message] = GENERATE(table<std::string, std::string>({
        {"workloads.main.acepted=1", "Did you mean 'accepted'?"},
        {"workloads.mian.hops=4", "Did you mean 'main'?"},
        {"deadlock.knid=routing", "Did you mean 'kind'?"},
        {"outcome=complete", "Did you mean 'completed'?"},
        {"time_ns={}", "min, max"},
        {"time_ns={min: 5, max: 1}", "never hold"},
        {"time_ns={near: 37}", "within"},
        {"time_ns={max: 2 us}", "plain number"},
        {"workloads.main.latency_ns={max: 50}", "dotted path"},
    }));
    CHECK_THAT(refusal(one_message, {"expect." + expectation}), says(message));
}

}  // namespace
}  // namespace weir::test
