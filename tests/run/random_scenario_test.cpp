#include "tests/run/inventor.hpp"

namespace weir::test {
namespace {

TEST_CASE("random scenarios conserve packets and credits, and never deadlock") {
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        const std::string text = Inventor{seed}.scenario();
        INFO(text);
        check_consistency(simulate(text));
    }
}

TEST_CASE("random scenarios give the same bytes in 1, 2 and 7 partitions") {
    for (std::uint64_t seed = 10'000; seed < 10'500; ++seed) {
        const std::string text = Inventor{seed}.scenario();
        INFO(text);
        // A third of them may deadlock, since the report must be the same too.
        const Scenario scenario = Scenario::parse(
            text, "test.yaml", seed % 3 == 0 ? Changes{"switch.virtual_channels=1"} : Changes{});
        const std::string whole = repeatable_json(scenario, {.list_links = true});
        for (const std::uint32_t partitions : {2U, 7U}) {
            REQUIRE(repeatable_json(scenario,
                                    {.list_links = true, .partitions = partitions, .audit = true}) == whole);
        }
    }
}

TEST_CASE("threads give the same bytes, deadlock reports included") {
    std::int64_t deadlocks = 0;
    for (const std::string change :
         {"run.seed=1", "switch.virtual_channels=1", "flow_control=pause", "flow_control=drop",
          "switch.queueing=virtual_output", "routing=minimal_adaptive", "switch.switching=wormhole"}) {
        CAPTURE(change);
        const Scenario scenario = Scenario::parse(
            traffic, "test.yaml",
            {"topology={kind: torus, dims: [8, 8]}", "run={warmup: 100 cycles, measure: 400 cycles}",
             "workloads.main.size=3 flits", change});
        const std::string alone = repeatable_json(scenario, {.list_links = true});
        if (alone.contains(R"("outcome": "deadlock")")) ++deadlocks;
        CHECK(repeatable_json(scenario, {.list_links = true, .threads = 2, .partitions = 2}) == alone);
        CHECK(repeatable_json(scenario, {.list_links = true, .threads = 3, .partitions = 3}) == alone);
    }
    CHECK(deadlocks == 1);
}

TEST_CASE("a crowd of inputs gives the same bytes by district as all together") {
    const Changes changes =
        GENERATE(Changes{"switch.switching=wormhole"}, Changes{"workloads.main.size=1 flit"},
                 Changes{"switch.switching=wormhole", "switch.arbiter=age"},
                 Changes{"switch.switching=wormhole", "flow_control=pause"},
                 Changes{"switch.switching=wormhole", "link.node.bandwidth=32 GB/s"});
    CAPTURE(changes);
    const Scenario scenario =
        Scenario::parse(traffic, "test.yaml",
                        Changes{"topology={kind: fat_tree, arity: 10, levels: 3}",
                                "run={warmup: 20 cycles, measure: 60 cycles}", "switch.virtual_channels=2",
                                "workloads.main.size=3 flits"} +
                            changes);
    // An eighth of the 6,000 inputs is too few to be dealt out.
    const bool is_same = repeatable_json(scenario, {.list_links = true, .audit = true}) ==
                         repeatable_json(scenario, {.list_links = true, .partitions = 8});
    CHECK(is_same);
}

TEST_CASE("a large network with an automatic window gives the same bytes in partitions") {
    const Scenario scenario =
        Scenario::parse(megabyte, "test.yaml",
                        {"topology={kind: fat_tree, arity: 12, levels: 3}", "run.measure=3 us",
                         "workloads.main={kind: traffic, size: 1 KiB, load: 30%, arrivals: poisson}"});
    const std::string alone = repeatable_json(scenario);
    CHECK(repeatable_json(scenario, {.partitions = 7}) == alone);
    CHECK(repeatable_json(scenario, {.threads = 2}) == alone);
}

TEST_CASE("the seed changes the draws, and another workload does not") {
    const Changes light{"workloads.main.load=30%"};
    const double offered = measure(traffic, light).offered;
    CHECK(measure(traffic, light + Changes{"run.seed=2"}).offered != offered);
    CHECK(measure(traffic,
                  light + Changes{"workloads.other={kind: traffic, class: other, size: 1 flit, load: 1%}"})
              .offered == offered);
}

}  // namespace
}  // namespace weir::test
