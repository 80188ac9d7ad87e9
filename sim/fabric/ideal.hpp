#pragma once

#include <functional>
#include <vector>

#include "sim/fabric/interconnect.hpp"
#include "sim/kernel/calendar.hpp"

namespace weir {

/// LogGP: no switches, and no contention but on each node's own link, each way. Its buffers have no limit, so
/// a packet that a node refuses holds up only those behind it at that node.
class IdealNetwork final : public Interconnect {
public:
    IdealNetwork(const Network& network, NodeStack& stack);

    [[nodiscard]] const Network& network() const override { return network_; }
    [[nodiscard]] Time next_event() const override { return calendar_.next(); }
    std::int64_t step(Time end) override;
    [[nodiscard]] Time last_event() const override { return now_; }

    [[nodiscard]] FabricCounts counts() const override { return counts_; }
    [[nodiscard]] LinkTimes link_times(LinkId link, Time now) const override;
    [[nodiscard]] std::int64_t packets_in_flight() const override { return packets_.live(); }

    /// Visits what is in each input buffer whose front packet `is_stuck`.
    void for_each_held_up(const std::function<bool(const Packet&)>& is_stuck,
                          const std::function<void(const Packet&)>& visit) const;

private:
    class Port;

    struct Event {
        enum class Kind : std::uint8_t { alarm, wake, first_byte, last_byte };

        Alarm alarm;  ///< For a packet, its id as the token and its virtual network as the owner
        Kind kind = Kind::wake;
    };

    /// One direction of a node's link.
    struct Way {
        Time free_at{};
        Time busy{};
    };

    struct Node {
        Way out;
        Way in;
        ChannelMask refused = 0;  ///< Virtual networks with a packet that the node has left waiting
        std::uint32_t pushed = 0;
        bool is_waking = false;  ///< When `out` is free
    };

    void apply(const Event& event);
    void start_arriving(Alarm packet);
    void deliver(Port& port, Alarm packet);
    void serve(Port& port);
    bool offer_again(Port& port);
    PacketQueue& input(NodeId node, std::uint32_t virtual_network) {
        return inputs_[std::size_t{node} * network_.virtual_networks + virtual_network];
    }

    const Network& network_;
    NodeStack& stack_;
    Time now_{};
    Calendar<Event> calendar_;
    PacketPool packets_;
    FabricCounts counts_;
    std::vector<Node> nodes_;
    std::vector<PacketQueue> inputs_;
};

}  // namespace weir
