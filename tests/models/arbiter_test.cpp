#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("the parking lot halves each share by turns or by chance, and not by age") {
    const auto [arbiter, least, most] = GENERATE(table<std::string, double, double>(
        {{"round_robin", 0.125, 0.5}, {"random", 0.125, 0.5}, {"age", 0.25, 0.25}}));
    const WorkloadResults results =
        measure(traffic,
                {"topology={kind: mesh, dims: [5]}", "switch.arbiter=" + arbiter, "run.measure=100000 cycles",
                 "workloads.main.nodes=0..3", "workloads.main.pattern={kind: to, node: 4}"});
    CAPTURE(arbiter);
    CHECK_THAT(results.least_accepted, within(0.03, least));
    CHECK_THAT(results.most_accepted, within(0.03, most));
}

TEST_CASE("equal senders share an output equally") {
    const std::string arbiter = GENERATE(as<std::string>{}, "round_robin", "random", "age", "priority");
    const std::string channels = GENERATE(as<std::string>{}, "1", "3");
    const WorkloadResults results = measure(
        traffic, {"topology.nodes=100", "switch.arbiter=" + arbiter, "switch.virtual_channels=" + channels,
                  "workloads.main.pattern={kind: to, node: 0}"});
    CAPTURE(arbiter, channels);
    CHECK_THAT(results.accepted, within(0.001, 0.01));
    CHECK(results.fairness > 0.99);
}

TEST_CASE("priority gives the first virtual network all that it asks") {
    const Changes two_classes{
        "workloads.main={kind: traffic, nodes: [1], class: urgent, pattern: {kind: to, node: 0}, size: 1 "
        "flit, load: 80%}",
        "workloads.bulk={kind: traffic, nodes: [2], class: bulk, pattern: {kind: to, node: 0}, size: 1 flit, "
        "load: 80%}"};
    CHECK_THAT(measure(traffic, two_classes).accepted, within(0.01, 0.5));
    CHECK_THAT(measure(traffic, two_classes + Changes{"switch.arbiter=priority"}).accepted,
               within(0.01, 0.8));
    CHECK_THAT(measure(traffic, two_classes +
                                    Changes{"switch.arbiter=priority", "virtual_networks=[[bulk], [urgent]]"})
                   .accepted,
               within(0.05, 0.2));
}

}  // namespace
}  // namespace weir::test
