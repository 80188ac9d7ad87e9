#include <fmt/format.h>

#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("saturation is judged sender by sender") {
    // The busiest link carries 7 flows, so the knee is at 1/7 while most senders keep up.
    const auto [load, saturated] =
        GENERATE(table<double, bool>({{0.12, false}, {0.135, false}, {0.155, true}}));
    const std::string window =
        GENERATE(as<std::string>{}, "{}", "{warmup: 5000 cycles, measure: 50000 cycles}");
    const WorkloadResults results =
        measure(traffic, {"topology={kind: mesh, dims: [8, 8]}", "workloads.main.pattern={kind: transpose}",
                          "run=" + window, fmt::format("workloads.main.load={}", load)});
    CAPTURE(load, window);
    CHECK(results.saturated == saturated);
    CHECK(results.latency.has_value() != saturated);
    CHECK(results.saturated_senders < 16);
    CHECK_THAT(results.accepted, within(0.03, load));
}

TEST_CASE("bursts and large messages are not taken for saturation") {
    const std::string change = GENERATE(as<std::string>{}, "arrivals={kind: bursts, length: 10}",
                                        "size=[{size: 16 B, weight: 10}, {size: 16 KiB}]");
    const WorkloadResults results = measure(
        traffic, {"run={}", "switch.buffer=auto", "workloads.main.load=15%", "workloads.main." + change});
    CHECK_FALSE(results.saturated);
    CHECK(results.unfinished == 0);
}

Changes incast(const std::string& more) {
    return {"workloads.main={kind: traffic, nodes: 1..3, pattern: {kind: to, node: 0}, " + more + "}"};
}

TEST_CASE("what is on its way through a network that starts empty is no backlog") {
    CHECK_FALSE(measure(megabyte, {"link.length=100 km",
                                   "workloads.main={kind: traffic, pattern: shift, load: 90%, stop: 2 ms}"})
                    .saturated);
    CHECK_FALSE(measure(megabyte, {"workloads.main={kind: traffic, pattern: shift, size: 64 B, load: 50%, "
                                   "arrivals: periodic, stop: 300 ns}"})
                    .saturated);
}

TEST_CASE("traffic that stops is judged while it lasts") {
    const WorkloadResults results =
        measure(megabyte, incast("load: 50%, stop: 1 ms") +
                              Changes{"workloads.other={kind: traffic, load: 1%, stop: 2 ms}"});
    CHECK(results.saturated);
    CHECK_THAT(results.active_share, exactly(0.5));
}

TEST_CASE("an overload in a few large bursts is saturation") {
    CHECK(measure(megabyte, incast("load: 40%, size: 100 kB, arrivals: {kind: bursts, length: 100}") +
                                Changes{"run={warmup: 30 ms, measure: 100 ms}"})
              .saturated);
}

TEST_CASE("a window too short to tell says so") {
    const Results results =
        simulate(megabyte, incast("load: 32%") + Changes{"run={warmup: 100 us, measure: 100 us}"});
    CHECK_THAT(results.warnings.at(0), says("close to saturation"));
    CHECK(simulate(megabyte, incast("load: 30%")).warnings.empty());
}

TEST_CASE("the automatic warm-up waits for a slight overload to fill its tree") {
    const Changes hot{"topology.nodes=1024",
                      "workloads.main={kind: traffic, pattern: {kind: hotspot, fraction: 1%}, load: 9.5%}",
                      "run.measure=5 ms"};
    CHECK_THAT(run(Scenario::parse(megabyte, "test.yaml", hot)).workloads.front().accepted,
               within(0.03, 1 / (1 + 0.01 * 1022)));
}

}  // namespace
}  // namespace weir::test
