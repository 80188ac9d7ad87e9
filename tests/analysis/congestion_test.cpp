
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

TEST_CASE("the root of a parking lot is its last link, however slight the overload") {
    const std::string load = GENERATE(as<std::string>{}, "6.8%", "7%", "8%");
    const Results results = simulate(
        megabyte,
        {"topology={kind: mesh, dims: [16]}",
         "workloads.main={kind: traffic, nodes: 1..15, pattern: {kind: to, node: 0}, load: " + load + "}"});
    CAPTURE(load);
    CHECK(results.congestion.value().root.to.name() == "switch 0");
}

}  // namespace
}  // namespace weir::test
