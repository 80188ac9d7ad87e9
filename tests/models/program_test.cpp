#include <map>

#include <fmt/format.h>

#include "models/workload/program/collectives.hpp"
#include "tests/support.hpp"

namespace weir::test {
namespace {

/// For each rank, the ranks whose data can have reached it.
std::vector<std::uint64_t> knowledge_after(const Algorithm& algorithm, std::int64_t ranks) {
    std::vector<std::uint64_t> known(static_cast<std::size_t>(ranks));
    std::vector<std::int64_t> rounds(known.size());
    for (std::size_t rank = 0; rank < known.size(); ++rank) known[rank] = std::uint64_t{1} << rank;
    std::map<std::array<std::int64_t, 3>, std::uint64_t> sent;
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (std::int64_t rank = 0; rank < ranks; ++rank) {
            const auto at = static_cast<std::size_t>(rank);
            for (Round round; algorithm.round({rank, ranks, 1000}, rounds[at], round);
                 ++rounds[at], has_moved = true) {
                if (round.to != Round::nobody)
                    has_moved =
                        sent.try_emplace({rank, round.to, round.phase}, known[at]).second || has_moved;
                if (round.from == Round::nobody) continue;
                const auto found = sent.find({round.from, rank, round.phase});
                if (found == sent.end()) break;
                known[at] |= found->second;
            }
        }
    }
    return known;
}

std::uint64_t needed_by(std::string_view collective, std::size_t rank, std::size_t ranks) {
    if (collective == "broadcast" || collective == "scatter") return 1;
    if (collective == "reduce" || collective == "gather")
        return rank == 0 ? (std::uint64_t{1} << ranks) - 1 : 0;
    return (std::uint64_t{1} << (collective == "scan" ? rank + 1 : ranks)) - 1;
}

TEST_CASE("every collective's algorithm brings each rank what it needs, at any rank count") {
    for (const Collective& collective : collectives()) {
        for (const Algorithm& algorithm : collective.algorithms) {
            for (std::size_t ranks = 1; ranks <= 33; ++ranks) {
                const auto known = knowledge_after(algorithm, static_cast<std::int64_t>(ranks));
                CAPTURE(std::string{collective.name}, std::string{algorithm.name}, ranks);
                for (std::size_t rank = 0; rank < ranks; ++rank)
                    REQUIRE((needed_by(collective.name, rank, ranks) & ~known[rank]) == 0);
            }
        }
    }
}

TEST_CASE("no collective deadlocks by itself, or leaves a message over, under any protocol") {
    const std::string protocol =
        GENERATE(as<std::string>{}, "synchronous", "conservative, send_buffer: 0",
                 "nack, buffer: 0, send_buffer: 1 message", "hybrid, eager_limit: 6 kB",
                 "optimistic, buffer: 24 messages", "optimistic, buffer: 0, overflow: backpressure",
                 "optimistic, buffer: 1 B, overflow: drop");
    const int ranks = GENERATE(1, 2, 7, 12);
    std::string list;
    for (const Collective& collective : collectives()) {
        for (const Algorithm& algorithm : collective.algorithms) {
            list += fmt::format("{{compute: (rank * 7 % 5) us}}, {{{}: {{algorithm: {}{}{}}}}}, ",
                                collective.name, algorithm.name,
                                collective.size_means.empty() ? "" : ", size: 5 kB",
                                collective.has_root ? ", root: 5 % ranks" : "");
        }
    }
    CAPTURE(protocol, ranks);
    CHECK(measure(two_ranks, {"topology={kind: fat_tree, arity: 2, levels: 3}", "virtual_networks=shared",
                              "workloads.app.ranks_per_node=2", "workloads.app.placement=random",
                              fmt::format("workloads.app.ranks={}", ranks),
                              fmt::format("protocol={{kind: {}}}", protocol), steps(list)})
              .unreceived == 0);
}

TEST_CASE("collectives take the steps that the textbook gives") {
    // On 64 ranks, 6,400 B take 512 ns, and a 64th of them 8 ns.
    const auto [step, expected, messages] = GENERATE(table<std::string, double, int>({
        {"barrier", 6 * 1800, 6 * 64},
        {"{broadcast: {size: 6400 B}}", 6 * (1800 + 512), 63},
        {"{allreduce: {size: 6400 B, algorithm: ring}}", 126 * (1800 + 8), 126 * 64},
        {"{allreduce: {size: 6400 B, algorithm: recursive_doubling}}", 6 * (1800 + 512), 6 * 64},
        {"{allreduce: {size: 6400 B, algorithm: halving_doubling}}", 12 * 1800 + 126 * 8, 12 * 64},
        {"{reduce_scatter: {size: 6400 B}}", 6 * 1800 + 63 * 8, 6 * 64},
        {"{allgather: {size: 100 B}}", 6 * 1800 + 63 * 8, 6 * 64},
        {"{gather: {size: 100 B, root: 9}}", 6 * 1800 + 63 * 8, 63},
        {"{alltoall: {size: 100 B}}", 6 * (1800 + 32 * 8), 6 * 64},
        {"{alltoall: {size: 6400 B}}", 63 * (1800 + 512), 63 * 64},
    }));
    CAPTURE(step);
    const WorkloadResults results = measure(two_ranks, {"topology.nodes=64", steps(step)});
    CHECK_THAT(finish_ns(results), exactly(expected));
    CHECK(results.messages == messages);
}

TEST_CASE("steps repeat, nest and skip as written") {
    const auto [list, expected] = GENERATE(table<std::string, double>({
        {"{repeat: 4, compute: (i) ns}", 6},
        {"{repeat: 4, as: row, steps: [{repeat: row, compute: (10 * row + i) ns}]}", 10 + 41 + 93},
        {"{repeat: 3, steps: [{repeat: i, compute: 1 ns}, {compute: (100 * i) ns}]}", 303},
        {"{repeat: 6, when: i % 2 == 1, compute: (i) ns}", 9},
        {"{when: rank > 0, repeat: 4 / rank, compute: 1 ns}, {repeat: 0, compute: 1 s}, {when: false, "
         "compute: 1 s}",
         4},
        {"{sendrecv: {to: none, from: none, size: 1 B}}, {irecv: {from: none}}, {wait: any}, {wait: oldest}, "
         "waitall, {compute: 1 cycle}",
         5.12},
    }));
    CAPTURE(list);
    CHECK_THAT(finish_ns(measure(two_ranks, {steps(list)})), exactly(expected));
}

TEST_CASE("wait takes the oldest request or the first to finish") {
    const auto [which, expected] = GENERATE(
        table<std::string, double>({{"oldest", 5000 + 1800 + 10'000}, {"any", 1800 + 10'000 + 400}}));
    const WorkloadResults results = measure(
        two_ranks, {"topology.nodes=3",
                    steps("{when: rank == 1, compute: 5 us}, {when: rank > 0, send: {to: 0, size: 0}},"
                          "{when: rank == 0, steps: [{repeat: 2, irecv: {from: i + 1}}, {wait: " +
                          which + "}, {compute: 10 us}]}")});
    CHECK_THAT(finish_ns(results), exactly(expected));
    const RankTime& first = results.ranks.value().ranks.front();
    CHECK_THAT(in_nanoseconds(first.overhead), exactly(800));
    CHECK_THAT(in_nanoseconds(first.waiting()), exactly(expected - 10'800));
    CHECK_THAT(results.ranks.value().work_ns, exactly(15'000));
    CHECK_THAT(in_nanoseconds(results.ranks.value().span.value()), exactly(which == "any" ? 11'800 : 16'800));
}

TEST_CASE("a bad step is refused at its place") {
    const auto [change, message] = GENERATE(table<std::string, std::string>({
        {"steps.0.send.to=rank + 2", "workloads.app.steps.0.send.to: for rank 0: 2 is not a rank"},
        {"steps.0.send.to=rank - 1", "-1 is not a rank"},
        {"steps.0.send.to=any", "'any' is not a rank"},
        {"steps.0.send.to=rank +", "expected a number"},
        {"steps.0.send.to=rnak", "Did you mean 'rank'?"},
        {"steps.0.send.to=1 / rank", "division by zero"},
        {"steps.0.send.to=i", "repeat"},
        {"steps.0.send.size=(rank + 0.5) B", "whole number of bytes"},
        {"steps.0.send.size=(rank)", "unit"},
        {"steps.0.send.size=2 messages", "counted in messages"},
        {"steps.0.compute=1 ns", "one thing"},
        {"steps.0={when: 1}", "say what"},
        {"steps.0.as=k", "has none"},
        {"steps=[barier]", "Did you mean 'barrier'?"},
        {"ranks=3", "do not fit"},
        {"placement=[0, 2]", "no node 2"},
    }));
    CAPTURE(change);
    CHECK_THAT(refusal(two_ranks, {"workloads.app." + change}), says(message));
}

}  // namespace
}  // namespace weir::test
