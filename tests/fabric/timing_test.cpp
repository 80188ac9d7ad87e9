#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("an idle network takes its links, its switches and one serialisation") {
    const auto [changes, expected] = GENERATE(table<Changes, double>({
        {Changes{}, 5 * 5 + 4 * 2 + 4},
        {Changes{"switch.switching=wormhole"}, 5 * 5 + 4 * 2 + 4},
        {Changes{"switch.switching=store_and_forward"}, 5 * 5 + 4 * 2 + 5 * 4},
        {Changes{"switch.allocation_delay=3 ns"}, 5 * 5 + 4 * (2 + 3) + 4},
        {Changes{"switch.allocation_delay=3 ns", "switch.switching=wormhole"}, 5 * 5 + 4 * (2 + 3) + 4},
        {Changes{"link.latency=4.321 ns", "switch.latency=1.7 ns"}, 5 * 4.321 + 4 * 1.7 + 4},
        {Changes{"link.latency=0", "switch.latency=0"}, 4},
        {Changes{"link.node.latency=1 ns"}, 2 * 1 + 3 * 5 + 4 * 2 + 4},
        {Changes{"packet.header=1 B"}, 5 * 5 + 4 * 2 + 5},
        {Changes{"packet.payload=1 flit"}, 5 * 5 + 4 * 2 + 4},
        {Changes{"workloads.main.list.0.size=0"}, 5 * 5 + 4 * 2 + 1},
        {Changes{"workloads.main.list.0.to=0"}, 2 * 5 + 2 + 4},
        {Changes{"workloads.main.list.0.at=3600 s"}, 5 * 5 + 4 * 2 + 4},
        {{"overrides=[{links: [[2, 1]], link: {length: 100 m}}]"}, 4 * 5 + 500 + 4 * 2 + 4},
        {{"overrides=[{nodes: [0], switch: {latency: 9 ns}}]"}, 5 * 5 + 9 + 3 * 2 + 4},
        // The slowest link sets the serialisation.
        {{"overrides=[{links: [[1, 2]], link: {bandwidth: 4 GB/s}}]"}, 5 * 5 + 4 * 2 + 4 * 4},
        {{"overrides=[{links: [[1, 2]], link: {bandwidth: 4 GB/s}}]", "switch.switching=wormhole"},
         5 * 5 + 4 * 2 + 4 * 4},
        {{"overrides=[{links: [[1, 2]], link: {bandwidth: 64 GB/s}}]"}, 5 * 5 + 4 * 2 + 4 + 3},
    }));
    CAPTURE(changes);
    const WorkloadResults results = measure(one_message, changes);
    CHECK_THAT(slowest_ns(results), exactly(expected));
    CHECK_THAT(results.split.value().wire, exactly(expected));
}

TEST_CASE("a second packet for one output queues for the first one's serialisation") {
    const Results results = simulate(megabyte, {"workloads.main.list=[{from: 1..2, to: 0, size: 4 KiB}]"});
    const WorkloadResults& main = results.workloads.front();
    CHECK_THAT(main.latency.value().min, exactly(200 + 327.68));
    CHECK_THAT(slowest_ns(main), exactly(200 + 2 * 327.68));
    CHECK_THAT(main.split.value().queueing, exactly(327.68 / 2));
    CHECK(results.buffers.peak == Bytes{4096});
}

TEST_CASE("default buffers fill a link") {
    const std::string switching = GENERATE(as<std::string>{}, "cut_through", "wormhole");
    const Changes changes{"switch.switching=" + switching};
    CHECK_THAT(finish_ns(measure(megabyte, changes)), exactly(80'200));
    CHECK_THAT(finish_ns(measure(megabyte, changes + Changes{"link.latency=20 us"})), exactly(120'100));
    CHECK_THAT(finish_ns(measure(megabyte, changes + Changes{"workloads.main.list.0.from=1..8"})),
               exactly(640'200));
}

TEST_CASE("a fast trunk carries several slow links at once") {
    const WorkloadResults results = measure(
        megabyte, {"topology={kind: mesh, dims: [2], nodes_per_switch: 4}",
                   "link={bandwidth: 400 Gb/s, node: {bandwidth: 100 Gb/s}}",
                   "workloads.main={kind: traffic, nodes: 0..3, pattern: {kind: shift, by: 4}, load: max}",
                   "run={warmup: 20 us, measure: 200 us}"});
    CHECK_THAT(results.accepted, within(0.01, 1));
}

TEST_CASE("a slow receiver holds up its own sender alone") {
    const Results results =
        simulate(megabyte, {"overrides=[{nodes: [0], node: {drain_bandwidth: 100 kB/s}}]",
                            "workloads.fast={kind: messages, list: [{from: 2, to: 3, size: 1 MB}]}"});
    CHECK(results.outcome == Outcome::completed);
    CHECK_THAT(finish_ns(results.workloads[0]), within(1e-6, 1e10));
    CHECK_THAT(finish_ns(results.workloads[1]), exactly(80'200));
    CHECK_THAT(results.cause, says("node.drain_bandwidth"));
}

}  // namespace
}  // namespace weir::test
