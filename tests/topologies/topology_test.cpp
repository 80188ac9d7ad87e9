#include <fmt/format.h>

#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("each topology has the sizes and mean distance that geometry gives") {
    // The distance is in switches, over all ordered pairs of nodes with each to itself among them.
    const auto [topology, nodes, switches, cables, hops] =
        GENERATE(table<std::string, NodeId, SwitchId, std::size_t, double>({
            {"crossbar, nodes: 5", 5, 1, 0, 1},
            {"mesh, dims: [4, 3]", 12, 12, 34, 1 + 15.0 / 12 + 8.0 / 9},
            {"mesh, dims: [2, 1, 2], nodes_per_switch: 3", 12, 4, 8, 2},
            {"torus, dims: [4, 5]", 20, 20, 80, 1 + 1 + 6.0 / 5},
            {"torus, dims: [2]", 2, 2, 4, 1.5},
            {"butterfly, radix: 3, stages: 3", 27, 27, 54, 3},
            {"fat_tree, arity: 3, levels: 3", 27, 27, 108, (3 * 1 + 6 * 3 + 18 * 5) / 27.0},
            {"fat_tree, arity: 4, levels: 2, oversubscription: 2", 16, 6, 16, (4 * 1 + 12 * 3) / 16.0},
            // Between groups, each end needs its local link two times in three.
            {"dragonfly, nodes_per_switch: 2, switches_per_group: 3, global_links: 1", 24, 12, 36,
             (1 + 2 * 2 + 9 * (2 + 4.0 / 3)) / 12},
        }));
    std::string list;
    for (NodeId to = 0; to < nodes; ++to) list += fmt::format("{{from: all, to: {}, size: 1 B}}, ", to);
    const Results results = simulate(megabyte, {fmt::format("topology={{kind: {}}}", topology),
                                                fmt::format("workloads.main.list=[{}]", list)});
    CAPTURE(topology);
    CHECK(results.nodes == nodes);
    CHECK(results.switches == switches);
    CHECK(results.links.size() == cables + std::size_t{2} * nodes);
    CHECK(results.workloads.front().messages == std::int64_t{nodes} * nodes);
    CHECK_THAT(results.workloads.front().hops.value(), exactly(hops));
}

TEST_CASE("dimension order corrects dimension 0 first") {
    const Results results = simulate(one_message, {"topology.dims=[2, 2]"});
    std::vector<std::string> path;
    for (const LinkUse& link : results.links) {
        if (link.busy > Time{} && !link.from.is_node) path.push_back(link.to.name());
    }
    CHECK(path == std::vector<std::string>{"switch 1", "switch 3", "node 3"});
}

TEST_CASE("half way round a ring goes either way alike") {
    const Results results =
        simulate(traffic, {"topology={kind: torus, dims: [4]}", "workloads.main.pattern={kind: shift, by: 2}",
                           "workloads.main.load=40%"});
    for (const LinkUse& link : results.links) CHECK_THAT(link.utilization(), within(0.05, 0.4));
}

TEST_CASE("oversubscription divides what leaves a leaf") {
    const std::string up = GENERATE(as<std::string>{}, "random", "adaptive");
    const WorkloadResults results =
        measure(traffic, {"topology={kind: fat_tree, arity: 4, levels: 2, oversubscription: 4}",
                          "routing={kind: nearest_ancestor}", "routing.up=" + up,
                          "workloads.main.pattern={kind: shift, by: 4}"});
    CHECK_THAT(results.accepted, within(0.001, 0.25));
}

TEST_CASE("adaptive uplinks avoid the collisions that random ones meet") {
    const Changes shift{"topology={kind: fat_tree, arity: 4, levels: 2}",
                        "workloads.main.pattern={kind: shift, by: 4}"};
    CHECK(measure(traffic, shift).accepted < 0.7);
    CHECK(measure(traffic, shift + Changes{"routing={kind: nearest_ancestor, up: adaptive}"}).accepted > 0.9);
}

TEST_CASE("a fat tree of 65536 nodes has the mean distance that geometry gives") {
    const WorkloadResults results =
        measure(traffic, {"topology={kind: fat_tree, arity: 16, levels: 4}", "workloads.main.load=1%",
                          "run={warmup: 20 cycles, measure: 100 cycles}"});
    CHECK_THAT(results.hops.value(), within(0.002, (16 + 240 * 3 + 3840 * 5 + 61440 * 7) / 65536.0));
    CHECK_THAT(results.accepted, within(0.02, 0.01));
}

}  // namespace
}  // namespace weir::test
