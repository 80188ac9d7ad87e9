#include <fmt/format.h>

#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("a hot spot holds everybody to the bound of Pfister and Norton, at any buffer size") {
    const std::string buffer = GENERATE(as<std::string>{}, "8 flits", "64 flits");
    const Results results =
        simulate(traffic, {"topology={kind: butterfly, radix: 4, stages: 3}", "switch.buffer=" + buffer,
                           "run={}", "workloads.main.pattern={kind: hotspot, fraction: 8%, self: true}",
                           "workloads.main.load=40%"});
    const WorkloadResults& main = results.workloads.front();
    CHECK_THAT(main.accepted, within(0.03, 1 / (1 + 0.08 * 63)));
    CHECK_THAT(main.hot_spot.value().bound, exactly(1 / (1 + 0.08 * 63)));
    CHECK(main.saturated);
    CHECK(results.bottleneck.to.name() == "node 0");
    const CongestionTree& tree = results.congestion.value();
    CHECK(tree.root.to.name() == "node 0");
    CHECK(tree.links == 4 + 16 + 64);
    CHECK(tree.depth == 3);
    CHECK(tree.senders == 64);
}

TEST_CASE("with no hot spot there is no tree and no cause") {
    const Results results =
        simulate(traffic, {"topology={kind: butterfly, radix: 16, stages: 3}", "workloads.main.load=30%",
                           "run={warmup: 100 cycles, measure: 300 cycles}"});
    CHECK_THAT(results.workloads.front().accepted, within(0.01, 0.3));
    CHECK_FALSE(results.workloads.front().saturated);
    CHECK_FALSE(results.congestion);
    CHECK(results.cause.empty());
}

TEST_CASE("a victim is held to the hot flows' rate unless it has a network of its own") {
    const auto [networks, share] =
        GENERATE(table<std::string, double>({{"shared", 1.0 / 6}, {"separate", 2.0 / 3}}));
    const WorkloadResults victim = measure(
        traffic, {"topology={kind: mesh, dims: [2], nodes_per_switch: 4}", "virtual_networks=" + networks,
                  "workloads.main={kind: traffic, nodes: [2], class: victim, pattern: {kind: to, node: 7}, "
                  "size: 1 flit, load: 1}",
                  "workloads.hot={kind: traffic, nodes: [0, 1, 4, 5], pattern: {kind: to, node: 6}, size: 1 "
                  "flit, load: 1}"});
    CHECK_THAT(victim.accepted, within(0.01, share));
}

TEST_CASE("an incast that has drained still shows its tree") {
    const Results results = simulate(megabyte, {"workloads.main.list.0.from=1..8"});
    CHECK(results.congestion.value().root.to.name() == "node 0");
    CHECK(results.congestion.value().senders == 8);
}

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
    const std::string change = GENERATE(as<std::string>{}, "arrivals={kind: bursts, length: 30}",
                                        "size=[{size: 16 B, weight: 100}, {size: 16 KiB}]");
    const WorkloadResults results = measure(
        traffic, {"run={}", "switch.buffer=auto", "workloads.main.load=15%", "workloads.main." + change});
    CHECK_FALSE(results.saturated);
    CHECK(results.unfinished == 0);
}

}  // namespace
}  // namespace weir::test
