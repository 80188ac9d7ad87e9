#include "weir/search.hpp"

#include "tests/support.hpp"

namespace weir::test {
namespace {

/// One flow, whose credit loop is 41 cycles.
SearchResults search_flow(SearchOptions options) {
    const Folder folder;
    options.changes = Changes{"workloads.main.nodes=[0]", "workloads.main.pattern={kind: to, node: 1}",
                              "link.latency=20 cycles", "run.measure=4100 cycles"} +
                      options.changes;
    return search(folder.with("s.yaml", traffic), options);
}

/// A rank computes for `nanoseconds`, which is an expression over the searched `x`, and must be done in 10.
SearchResults search_curve(const std::string& nanoseconds, bool wants_largest = false) {
    const Folder folder;
    return search(folder.with("s.yaml", two_ranks),
                  {.key = "params.x",
                   .wants_largest = wants_largest,
                   .from = "1",
                   .to = "100",
                   .require = {"workloads.app.finish_ns<=10"},
                   .changes = {"params={x: 1}", steps("{compute: '(" + nanoseconds + ") ns'}")}});
}

TEST_CASE("search finds the buffer that covers the credit loop, in any unit") {
    SearchOptions options{.key = "switch.buffer",
                          .from = "1 flit",
                          .to = "1024 flits",
                          .require = {"workloads.main.accepted>=0.99"}};
    const SearchResults results = search_flow(options);
    CHECK((results.answer.value().value == "41 flits" && results.answer.value().number == 41));
    CHECK(results.neighbour.value().value == "40 flits");
    CHECK((results.runs <= 14 && results.disagreeing.empty()));

    options.from = "0.25 KiB";
    options.to = "100 packets";
    CHECK(search_flow(options).answer.value().value == "656 B");
    options.to = "40 flits";
    CHECK_FALSE(search_flow(options).answer);
}

TEST_CASE("search counts a value that cannot be built as failing") {
    const SearchResults results = search_flow(
        {.key = "switch.buffer", .from = "0", .to = "64 flits", .changes = {"workloads.main.size=7 flits"}});
    CHECK(results.answer.value().value == "7 flits");
    CHECK_THAT(results.neighbour.value().why, says("cannot hold the largest packet"));
}

TEST_CASE("search steps by whole numbers only where the key takes no other") {
    CHECK(search_flow({.key = "topology.nodes",
                       .wants_largest = true,
                       .from = "2",
                       .to = "50",
                       .require = {"nodes<=17"}})
              .answer.value()
              .value == "17");
    const SearchResults load = search_flow({.key = "workloads.main.load",
                                            .wants_largest = true,
                                            .from = "0",
                                            .to = "1",
                                            .require = {"workloads.main.saturated=false"},
                                            .seeds = 2,
                                            .jobs = 2});
    CHECK(load.step == "0.01");
    CHECK_THAT(load.answer.value().number, WithinAbs(8.0 / 41, 0.015));
}

TEST_CASE("search says when the runs disagree") {
    CHECK(search_curve("x", true).answer.value().number == 10);
    const SearchResults window = search_curve("x >= 20 && x <= 60 ? 1 : 50");
    CHECK(window.answer.value().number == 20);
    CHECK_THAT(summary(window), says("100 fails"));
    const SearchResults dip = search_curve("x >= 50 || x == 48 ? 1 : 50");
    CHECK((dip.answer.value().number == 48 && dip.disagreeing.front().number == 49));
    CHECK_FALSE(search_curve("1").neighbour);
}

TEST_CASE("search holds a value to every seed") {
    const Changes noisy{"workloads.main.load=10%"};
    std::int64_t most = 0;
    for (const std::string seed : {"1", "2", "3", "4"})
        most = std::max(most, measure(traffic, noisy + Changes{"run.seed=" + seed}).messages);
    const Folder folder;
    const SearchResults results =
        search(folder.with("s.yaml", traffic), {.key = "params.x",
                                                .from = "0",
                                                .to = "100000",
                                                .require = {"workloads.main.messages<=x"},
                                                .changes = noisy + Changes{"params={x: 1}"},
                                                .seeds = 4,
                                                .jobs = 3});
    CHECK(results.answer.value().number == static_cast<double>(most));
}

TEST_CASE("a bad search is refused with the reason") {
    const auto refused = [](const SearchOptions& options, const std::string& words) {
        CHECK_THROWS_WITH(search_flow(options), says(words));
    };
    refused({.key = "switch.bufer", .from = "1 flit", .to = "9 flits"}, "Did you mean 'buffer'?");
    refused({.key = "switch.buffer", .from = "9 flits", .to = "1 flit"}, "is empty");
    refused({.key = "switch.buffer", .from = "1", .to = "9"}, "unit");
    refused({.key = "switch.buffer", .from = "auto", .to = "9 flits"}, "must be a number");
    refused({.key = "switch.buffer", .from = "1 flit", .to = "9 flits", .require = {"nodes>3"}}, "PATH>=X");
    refused({.key = "switch.buffer", .from = "1 flit", .to = "9 flits", .require = {"node>=3"}},
            "Did you mean 'nodes'?");
    refused({.key = "switch.buffer", .from = "1 B", .to = "8 B"}, "can be built");
}

}  // namespace
}  // namespace weir::test
