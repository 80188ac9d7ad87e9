#include "sim/fabric/fabric.hpp"
#include "sim/run/design.hpp"
#include "tests/support.hpp"

namespace weir::test {
namespace {

/// Node 1 sends one-flit packets to node 0, which takes none until it opens.
class Shop final : public NodeStack {
public:
    static constexpr Time opening = std::chrono::microseconds{5};

    bool fill(NodePort& port) override {
        for (; port.node == 1 && sent < 100 && port.fits(0, 1, false); ++sent) {
            port.push(0, {.destination = 0, .flits = 1, .message = sent}, false);
        }
        if (port.node == 0 && port.now < opening) port.wake_at(opening);
        return false;
    }

    bool take(NodePort& port, const Packet& packet) override {
        if (port.now >= opening) CHECK(packet.message == taken++);
        return port.now >= opening;
    }

    std::uint32_t sent = 0;
    std::uint32_t taken = 0;
};

TEST_CASE("a packet that a node leaves in its input buffer backs up to the sender") {
    const Design design{
        Scenario::parse(traffic, "test.yaml", {"node={input_buffer: 3 flits, output_buffer: 2 flits}"})};
    Shop shop;
    const std::array<NodeStack*, 1> stacks{&shop};
    Fabric fabric{*design.network, stacks, Random{1}};
    const auto run_until = [&](Time end) {
        while (fabric.next_event() < end) fabric.step(fabric.next_event() + Time{1});
        audit(fabric);
    };
    run_until(Shop::opening);
    CHECK(shop.sent == 3 + 8 + 2);
    run_until(never);
    CHECK(shop.taken == 100);
}

TEST_CASE("the audit catches a lost credit") {
    const Design design{Scenario::parse(traffic)};
    Shop shop;
    const std::array<NodeStack*, 1> stacks{&shop};
    const Fabric fabric{*design.network, stacks, Random{1}};
    --fabric.state().gates.back().credits;
    CHECK_THROWS_WITH(audit(fabric), says("credits add up"));
}

}  // namespace
}  // namespace weir::test
