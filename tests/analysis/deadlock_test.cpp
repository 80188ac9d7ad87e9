#include <fmt/format.h>

#include "sim/kernel/wait_graph.hpp"
#include "tests/support.hpp"
#include "weir/report.hpp"

namespace weir::test {
namespace {

Changes ring() {
    return {"topology={kind: torus, dims: [8]}", "switch.virtual_channels=1",
            "workloads.main.pattern={kind: shift, by: 3}", "workloads.main.load=90%"};
}

TEST_CASE("a wait for any is live if one way is, and a wait for all only if all are") {
    const auto stuck_with = [](WaitGraph::Needs needs) {
        WaitGraph graph{5};
        graph.add_wait(0, 1);
        graph.add_wait(1, 2);
        graph.add_wait(2, 1, needs);
        graph.add_wait(2, 4, needs);
        graph.add_wait(3, 0);
        return graph.find_stuck();
    };
    CHECK(stuck_with(WaitGraph::Needs::any).cycle.empty());
    CHECK(stuck_with(WaitGraph::Needs::all).cycle == std::vector<std::uint32_t>{1, 2});
    CHECK(stuck_with(WaitGraph::Needs::all).behind == 2);
}

TEST_CASE("a ring with one channel deadlocks, and the cycle goes once round it") {
    const Changes switching = GENERATE(Changes{}, Changes{"switch.switching=store_and_forward"},
                                       Changes{"switch.switching=wormhole", "workloads.main.size=20 flits"});
    const Results results = simulate(traffic, ring() + switching);
    REQUIRE(results.outcome == Outcome::deadlock);
    CHECK_THAT(results.warnings.at(0), says("may deadlock"));
    const Deadlock& deadlock = results.deadlock.value();
    CHECK(deadlock.kind == "routing");
    CHECK_THAT(deadlock.advice, says("switch.virtual_channels to 2"));
    for (int at = 0; at < 8; ++at) {
        const auto wait =
            std::ranges::find(deadlock.cycle, fmt::format("channel 0 from switch {}", at), &Wait::holds);
        REQUIRE(wait != deadlock.cycle.end());
        CHECK(wait->place == fmt::format("switch {}", (at + 1) % 8));
        CHECK_THAT(wait->wants, says(fmt::format("channel 0 to switch {}", (at + 2) % 8)));
    }
    CHECK(simulate(traffic, ring() + switching + Changes{"switch.virtual_channels=auto"}).outcome ==
          Outcome::completed);
}

TEST_CASE("a deadlock in one row is found while another row flows") {
    const Results results = simulate(
        traffic,
        ring() +
            Changes{
                "topology.dims=[8, 8]", "run.measure=1 s", "workloads.main.nodes=0..7",
                "workloads.main.pattern={kind: expression, to: (node + 3) % 8}",
                "workloads.flowing={kind: traffic, nodes: 32..38, pattern: shift, size: 1 flit, load: 50%}"});
    CHECK(results.outcome == Outcome::deadlock);
    CHECK(results.time < std::chrono::microseconds{100});
}

TEST_CASE("a deadlock is not put off until some later message") {
    const Results results = simulate(
        one_message,
        {"topology={kind: torus, dims: [8]}",
         "switch={switching: wormhole, virtual_channels: 1, buffer: 2 flits}",
         "workloads.main.list=[{from: 0, to: 3, size: 1 KiB}, {from: 2, to: 5, size: 1 KiB}, {from: 4, to: "
         "7, size: 1 KiB}, {from: 6, to: 1, size: 1 KiB}, {at: 1 s, from: 1, to: 2, size: 1 B}]"});
    CHECK(results.outcome == Outcome::deadlock);
    CHECK(results.time < std::chrono::microseconds{1});
}

TEST_CASE("a worm that can still close up is no deadlock") {
    // Each head waits for the next worm's channel, which frees it as its tail moves into the buffer ahead.
    const Changes worms{
        "topology={kind: torus, dims: [5]}",
        "switch={switching: wormhole, virtual_channels: 1, buffer: 4 flits}",
        "workloads.main.list=[{from: 0, to: 2, size: $size}, {from: 1, to: 3, size: $size}, {from: 2, to: 4, "
        "size: $size}, {from: 3, to: 0, size: $size}, {from: 4, to: 1, size: $size}]"};
    CHECK(simulate(one_message, worms + Changes{"params={size: 3 flits}"}).outcome == Outcome::completed);
    CHECK(simulate(one_message, worms + Changes{"params={size: 4 flits}"}).outcome == Outcome::deadlock);
}

}  // namespace
}  // namespace weir::test
