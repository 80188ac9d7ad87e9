#include <set>

#include <fmt/format.h>

#include "sim/run/design.hpp"
#include "tests/support.hpp"

namespace weir::test {
namespace {

std::vector<Message> messages_of(NodeId sender, int count, const Changes& changes) {
    const Design design{
        Scenario::parse(traffic, "test.yaml", Changes{"topology={kind: torus, dims: [8, 8]}"} + changes)};
    const auto source = design.workloads.front().model->source(sender, design.units.cycle);
    std::vector<Message> messages(static_cast<std::size_t>(count));
    for (Message& message : messages) message = source->next({});
    return messages;
}

TEST_CASE("fixed patterns send where the textbook says") {
    // Node 22 is (6, 2), and 010110 in binary.
    const auto [pattern, to] = GENERATE(table<std::string, NodeId>({
        {"transpose", 50},
        {"bit_complement", 0b101001},
        {"bit_reverse", 0b011010},
        {"shuffle", 0b101100},
        {"tornado", 5 * 8 + 1},
        {"{kind: shift, by: -23}", 63},
        {"{kind: to, node: 7}", 7},
        {"{kind: expression, to: nodes - node}", 42},
    }));
    CAPTURE(pattern);
    CHECK(messages_of(22, 1,
                      {"workloads.main={kind: traffic, nodes: [22], size: 1 B, load: 1}",
                       "workloads.main.pattern=" + pattern})
              .front()
              .to == to);
}

TEST_CASE("a pattern that does not fit the network is refused") {
    const std::string pattern =
        GENERATE(as<std::string>{}, "transpose", "bit_reverse", "bit_complement", "shuffle", "to, node: 6",
                 "expression, to: node + 1", "expression, to: node / 2", "hotspot, node: 6, fraction: 1%");
    CHECK_THAT(
        refusal(traffic, {"topology.nodes=6", fmt::format("workloads.main.pattern={{kind: {}}}", pattern)}),
        says("workloads.main.pattern"));
}

TEST_CASE("a permutation reaches every node, and none from itself") {
    std::set<NodeId> reached;
    for (NodeId node = 0; node < 64; ++node) {
        const NodeId to = messages_of(node, 1, {"workloads.main.pattern={kind: permutation}"}).front().to;
        CHECK(to != node);
        reached.insert(to);
    }
    CHECK(reached.size() == 64);
}

TEST_CASE("random patterns and sizes come in their stated shares") {
    const auto messages = messages_of(5, 100'000,
                                      {"workloads.main.pattern={kind: hotspot, node: 9, fraction: 20%}",
                                       "workloads.main.size=[{size: 16 B, weight: 3}, {size: 64 B}]"});
    const auto share = [&](const auto& value, auto member) {
        return static_cast<double>(std::ranges::count(messages, value, member)) / 1e5;
    };
    CHECK_THAT(share(9U, &Message::to), within(0.02, 0.2 + 0.8 / 63));
    CHECK_THAT(share(63U, &Message::to), within(0.1, 0.8 / 63));
    CHECK(share(5U, &Message::to) == 0);
    CHECK_THAT(share(Bytes{16}, &Message::size), within(0.01, 0.75));
}

TEST_CASE("every arrival process offers its load") {
    const std::string arrivals = GENERATE(as<std::string>{}, "bernoulli", "poisson", "periodic", "bursts");
    const auto messages = messages_of(
        0, 400'000,
        {"workloads.main.arrivals=" + arrivals, "workloads.main.load=25%", "workloads.main.size=2 flits"});
    CAPTURE(arrivals);
    CHECK(std::ranges::is_sorted(messages, {}, &Message::due));
    CHECK_THAT(in_nanoseconds(messages.back().due), within(0.02, 400'000 * 2 / 0.25));
}

TEST_CASE("the wait at a source is that of its queue in theory") {
    // A service of s = 4 cycles at load r = 0.6: M/D/1 waits r s / 2 (1 - r), and Geo/D/1 r (s - 1) / 2 (1 -
    // r).
    const auto [arrivals, wait] =
        GENERATE(table<std::string, double>({{"poisson", 3}, {"bernoulli", 2.25}, {"periodic", 0}}));
    const WorkloadResults results =
        measure(traffic, {"switch.buffer=auto", "run.measure=200000 cycles",
                          "workloads.main={kind: traffic, pattern: shift, size: 4 flits, load: 60%}",
                          "workloads.main.arrivals=" + arrivals});
    CHECK_THAT(results.split.value().source_wait.value(), within(0.03, wait));
    CHECK_THAT(mean_ns(results), within(0.01, wait + 2 * 1 + 1 + 4));
}

TEST_CASE("traffic keeps between its start and its stop") {
    const Results results = simulate(traffic, {"run={}",
                                               "workloads.main={kind: traffic, pattern: shift, size: 1 flit, "
                                               "load: 50%, arrivals: periodic, start: 1 us, stop: 3 us}"});
    CHECK(results.packets.delivered == 8L * 1000);
    CHECK(results.window_start == std::chrono::microseconds{1});
    CHECK(results.window_end == std::chrono::microseconds{3});
}

TEST_CASE("goodput leaves out headers and padding") {
    const WorkloadResults results =
        measure(traffic,
                {"packet.header=8 B", "workloads.main={kind: traffic, pattern: shift, size: 48 B, load: max}",
                 "switch.buffer=auto"});
    CHECK_THAT(results.accepted, within(0.001, 1));
    CHECK_THAT(results.goodput, within(0.001, 48.0 / 64));
}

}  // namespace
}  // namespace weir::test
