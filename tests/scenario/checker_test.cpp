#include "tests/support.hpp"

namespace weir::test {
namespace {

TEST_CASE("an unknown key gets its file, line, column and the nearest name") {
    CHECK_THAT(refusal(std::string{megabyte} + "switch:\n  bufer: 8 KiB\n"),
               says("test.yaml:5:3: switch.bufer") && says("Did you mean 'buffer'?"));
}

TEST_CASE("a bad value is refused with its key and cause") {
    const auto [change, message] = GENERATE(table<std::string, std::string>({
        {"link.latency=50", "needs a unit"},
        {"link.latency=-5 ns", "negative"},
        {"link.latency=1,5 ns", "decimal point"},
        {"link.latency=2e6 s", "limit"},
        {"link={latency: 1 ns, length: 1 m}", "length"},
        {"link.bandwidth=100 ns", "link.bandwidth"},
        {"link.bandwidth=0", "link.bandwidth"},
        {"link.bandwidth=1e9 TB/s", "picosecond"},
        {"link.global.latency=1 ns", "no global links"},
        {"switch.buffer=8 Kb", "capital B"},
        {"switch.buffer=1 KiB", "wormhole"},
        {"switch.virtual_channels=5 / 2", "whole"},
        {"switch.virtual_channels=65", "64"},
        {"switch.switching=cut-through", "Did you mean 'cut_through'?"},
        {"topology.kind=crosbar", "Did you mean 'crossbar'?"},
        {"topology.dims=[4]", "topology.dims"},
        {"topology={kind: mesh, dims: [100000, 100000]}", "nodes"},
        {"topology={kind: butterfly, radix: 2, stages: 1e15}", "limit"},
        {"routing=dimension_order", "Did you mean 'direct'?"},
        {"workloads.main.list.0.to=9", "9"},
        {"workloads.main.nodes=3", "workloads.main.nodes"},
        {"workloads.main.nodes=[2]", "not among"},
        {"workloads={}", "workloads"},
        {"virtual_networks=[[bulk]]", "virtual_networks"},
        {"overrides=[{links: [[0, 1]], link: {length: 1 m}}]", "overrides.0.links"},
        {"run.seed=$missing", "missing"},
        {"params={a: 1 / 0}", "params.a: division by zero"},
        {"link.latency=1000 s", "link.latency"},
    }));
    INFO(change);
    CHECK_THAT(refusal(megabyte, {change}), says(message));
}

TEST_CASE("a network that cannot fit in memory is refused before it is built") {
    CHECK_THAT(refusal(megabyte, {"topology={kind: torus, dims: [16, 16, 16, 16, 8, 8]}",
                                  "switch.virtual_channels=64"}),
               says("of memory"));
}

TEST_CASE("buffers whose total no result could hold are refused") {
    CHECK_THAT(refusal(megabyte, {"topology.nodes=200", "packet={flit: 1 GiB, payload: 1 GiB}",
                                  "switch={buffer: 1048576 flits, virtual_channels: 64}"}),
               says("4 EiB"));
}

TEST_CASE("each way to write a quantity means the same") {
    const std::string change =
        GENERATE(as<std::string>{}, "link.bandwidth=12.5 GB/s", "link.bandwidth=0.1Tbps",
                 "link.bandwidth=1e5 Mb/s", "link.latency=50000ps", "link.latency=0.00005 ms",
                 "link.length=10 m", "link.latency=(5 * 10) ns", "workloads.main.list.0.size=1000 kB",
                 "workloads.main.list.0.size=15625 flits", "packet.payload=64 flits", "topology.nodes=09");
    INFO(change);
    CHECK_THAT(finish_ns(measure(megabyte, {change})), exactly(80'200));
}

TEST_CASE("params build on each other, and stand for values of any kind") {
    const std::string text =
        std::string{megabyte} + "params: {a: 3, b: a * a, wire: {latency: (b + 1) us}}\nlink: $wire\n";
    CHECK_THAT(finish_ns(measure(text)), exactly(80'000 + 2 * 10'000 + 100));
    CHECK_THAT(finish_ns(measure(text, {"params.a=1"})), exactly(80'000 + 2 * 2'000 + 100));
    CHECK_THAT(refusal(text, {"params.c=1"}), says("no param 'c'"));
}

TEST_CASE("a set of nodes is a list, a range or a condition") {
    const auto [nodes, count] =
        GENERATE(table<std::string, int>({{"[1, 5]", 2}, {"2..6", 5}, {"node % 2 == 0", 4}, {"all", 8}}));
    CHECK(measure(traffic, {"workloads.main.nodes=" + nodes, "run.measure=100 cycles"}).senders == count);
}

TEST_CASE("setting a kind keeps its keys, and a bare name may not discard them") {
    CHECK(measure(one_message, {"topology.kind=torus"}).hops == 2);
    CHECK_THAT(refusal(one_message, {"topology=torus"}), says("would discard") && says("dims"));
    CHECK_THAT(refusal(one_message, {"topology"}), says("KEY=VALUE"));
    CHECK_THAT(refusal(one_message, {"topology.dims.1=4"}), says("no item"));
}

}  // namespace
}  // namespace weir::test
