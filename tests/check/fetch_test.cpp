#include "tests/check/checking.hpp"

namespace weir::test {
namespace {

constexpr std::string_view reads = R"(topology: {kind: mesh, dims: [3, 3]}
node: {input_buffer: 4 flits, output_buffer: 4 flits}
switch: {buffer: 2 flits}
virtual_networks: shared
workloads: {reads: {kind: request_reply, count: 1000}}
)";

TEST_CASE("nodes that answer do not always consume") {
    const CheckResults results = checked(reads);
    CHECK((results.verdict == Verdict::can_deadlock && results.deadlock.value().kind == "fetch"));
    CHECK(results.deadlock.value().cycle.size() == 6);
    CHECK(results.cure.value().change == "virtual_networks=[[request], [reply]]");
    CHECK(verdict(reads, {"topology.dims=[12, 12]"}) == "can_deadlock fetch");
    CHECK(verdict(reads, {"virtual_networks=separate"}) == "deadlock_free");
}

TEST_CASE("more channels do not help classes that share a node's buffers") {
    CHECK(verdict(reads, {"switch.virtual_channels=4"}) == "can_deadlock fetch");
}

TEST_CASE("a chain of three messages needs three networks") {
    const Changes forwards{"workloads.reads.forward={}"};
    CHECK(verdict(reads, forwards + Changes{"virtual_networks=[[request, forward], [reply]]"}) ==
          "can_deadlock fetch");
    CHECK(checked(reads, forwards).cure.value().sentence == "3 virtual networks are enough.");
}

TEST_CASE("a NACK is a message too, and needs a way that drains") {
    const Changes nacks{"workloads.reads.when_full=nack", "switch.buffer=auto"};
    CHECK(verdict(reads, nacks) == "can_deadlock fetch");
    CHECK(verdict(reads, nacks + Changes{"virtual_networks=[[request, nack], [reply]]"}) ==
          "can_deadlock fetch");
    CHECK(verdict(reads, nacks + Changes{"virtual_networks=[[request, reply], [nack]]"}) == "deadlock_free");
}

TEST_CASE("reserved room is a proof only while nothing else can take it") {
    const Changes reserved{"workloads.reads.outstanding=40", "node.input_buffer=360 flits"};
    CHECK(verdict(reads, reserved) == "deadlock_free");
    CHECK(verdict(reads, reserved + Changes{"node.input_buffer=359 flits"}) != "can_deadlock fetch");
    CHECK(verdict(reads, reserved + Changes{"node.input_buffer=8 flits",
                                            "workloads.reads.service_time=50 ns"}) == "can_deadlock fetch");
    const Changes other{"workloads.other={kind: traffic, size: 1 flit, load: max}"};
    CHECK(checked(reads, reserved + other, {.budget = 1'000'000})
              .reason.starts_with("Requests and their answers"));
}

TEST_CASE("too few requests to fill a cycle cannot close one") {
    CHECK_THAT(checked(reads, {"workloads.reads.outstanding=2"}).proofs.back(),
               says("at most 18 packets are under way, and filling a cycle of buffers takes 24"));
}

TEST_CASE("servers along one edge are safe if requests and replies both take dimension order") {
    const Changes edge{"workloads.reads.nodes=3..8",
                       "workloads.reads.pattern={kind: expression, to: (node + 1) % 3}"};
    CHECK(verdict(reads, edge) == "deadlock_free");
}

}  // namespace
}  // namespace weir::test
