#include "tests/support.hpp"

namespace weir::test {
namespace {

double mean_hops(const Changes& changes) {
    return measure(traffic, Changes{"workloads.main.load=5%"} + changes).hops.value();
}

TEST_CASE("minimal routings take the mean distance, and valiant twice that") {
    // Along k switches in a line it is (k * k - 1) / 3k links, and round a ring of even k it is k / 4.
    const std::string routing = GENERATE("o1turn", "turn_model", "odd_even", "minimal_adaptive", "up_down",
                                         "shortest_path", "valiant");
    const double times = routing == "valiant" ? 2 : 1;
    CHECK_THAT(mean_hops({"topology={kind: mesh, dims: [6, 6]}", "routing=" + routing}),
               within(0.01, 1 + times * 2 * 35 / 18 * (times == 1 ? 1 : 35.0 / 36)));
    if (routing != "up_down")
        CHECK_THAT(mean_hops({"topology={kind: torus, dims: [6, 6]}", "routing=" + routing}),
                   within(0.01, 1 + times * 3 * (times == 1 ? 1 : 35.0 / 36)));
}

TEST_CASE("a shift meets no contention on a fat tree that goes up by destination, and some under hashing") {
    const Changes shift{"topology={kind: fat_tree, arity: 4, levels: 3}",
                        "workloads.main.pattern={kind: shift, by: 21}", "run.measure=2000 cycles"};
    CHECK_THAT(measure(traffic, shift + Changes{"routing.up=destination"}).accepted, within(0.001, 1));
    CHECK(measure(traffic, shift + Changes{"routing.up=flow_hash"}).accepted < 0.7);
}

TEST_CASE("ugal goes round a full global link, and only then") {
    const Changes dragonfly{
        "topology={kind: dragonfly, nodes_per_switch: 2, switches_per_group: 4, global_links: 2}",
        "switch.buffer=32 flits", "run.measure=4000 cycles"};
    const Changes hostile =
        dragonfly + Changes{"workloads.main.pattern={kind: shift, by: 8}", "workloads.main.load=25%"};
    CHECK(measure(traffic, hostile).accepted <= 1.0 / 8);
    for (const std::string routing : {"routing=valiant", "routing=ugal"})
        CHECK_THAT(measure(traffic, hostile + Changes{routing}).accepted, within(0.03, 0.25));
    CHECK_THAT(mean_hops(dragonfly + Changes{"routing=ugal"}), within(0.05, mean_hops(dragonfly)));
}

TEST_CASE("a message takes the choices that are written for it") {
    const auto hops_through = [](const std::string& waypoint) {
        return measure(one_message, {"routing=valiant", "workloads.main.list.0.to=1",
                                     "workloads.main.list.0.choices=[" + waypoint + "]"})
            .hops;
    };
    CHECK((hops_through("0") == 2 && hops_through("3") == 6));
    CHECK_THAT(refusal(one_message, {"routing=valiant", "workloads.main.list.0.choices=[4]"}),
               says("only 4 ways"));
}

}  // namespace
}  // namespace weir::test
