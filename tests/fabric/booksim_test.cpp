#include <fmt/format.h>

#include "tests/support.hpp"

namespace weir::test {
namespace {

/// Measured with BookSim 2 at commit 28f43299: uniform traffic, 4-flit packets, lookahead routing.
struct Curve {
    Changes design;
    std::vector<std::pair<double, double>> latency_at_load;
    double saturation = 0;
    double saturation_tolerance = 0.06;
};

std::vector<Curve> curves() {
    const std::string mesh = "topology={kind: mesh, dims: [8, 8]}";
    return {
        {{mesh}, {{0.1, 31.30}, {0.2, 34.20}, {0.28, 38.57}}, 0.4026},
        {{mesh, "switch.virtual_channels=1"}, {{0.065, 31.39}, {0.13, 33.49}, {0.185, 36.58}}, 0.2614},
        {{mesh, "switch.buffer=2 flits"}, {{0.085, 34.98}, {0.17, 37.87}, {0.24, 42.05}}, 0.3450},
        {{"topology={kind: torus, dims: [8, 8]}", "link.latency=2 cycles", "link.node.latency=1 cycle"},
         {{0.13, 30.50}, {0.265, 32.86}, {0.37, 36.04}},
         0.5178,
         0.09},
        {{"topology={kind: butterfly, radix: 4, stages: 3}"},
         {{0.165, 19.02}, {0.33, 22.74}, {0.46, 28.63}},
         0.6589},
        {{"topology={kind: fat_tree, arity: 4, levels: 3}"},
         {{0.17, 24.72}, {0.345, 28.85}, {0.48, 35.55}},
         0.6881},
        {{"topology={kind: dragonfly, nodes_per_switch: 2, switches_per_group: 4, global_links: 2}",
          "link.local.latency=10 cycles", "link.global.latency=100 cycles", "switch.virtual_channels=2",
          "switch.buffer=256 flits"},
         {{0.14, 121.06}, {0.275, 124.79}, {0.39, 132.60}},
         0.5542},
    };
}

WorkloadResults at_load(const Curve& curve, double load) {
    const Changes router{
        "switch={switching: wormhole, latency: 2 cycles, allocation_delay: 1 cycle, virtual_channels: 4, "
        "buffer: 8 flits}",
        "flow_control={kind: credit, delay: 1 cycle}", "run={warmup: 3000 cycles, measure: 20000 cycles}",
        "workloads.main.size=4 flits", fmt::format("workloads.main.load={}", load)};
    return measure(traffic, router + curve.design);
}

TEST_CASE("latency and saturation throughput agree with BookSim 2") {
    for (const Curve& curve : curves()) {
        CAPTURE(curve.design);
        for (const auto& point : curve.latency_at_load) {
            CAPTURE(point.first);
            CHECK_THAT(mean_ns(at_load(curve, point.first)), within(0.04, point.second));
        }
        CHECK_THAT(at_load(curve, 1).accepted, within(curve.saturation_tolerance, curve.saturation));
    }
}

}  // namespace
}  // namespace weir::test
