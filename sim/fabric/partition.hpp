#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "sim/fabric/node_stack.hpp"
#include "sim/fabric/state.hpp"
#include "sim/kernel/calendar.hpp"

namespace weir {

/// Events of one instant commute: each only puts something in place, or marks it as worth a look.
struct Event {
    enum class Kind : std::uint8_t {
        head,          ///< Packet `value` has crossed the link and the switch's pipeline into `channel`
        body,          ///< So has one more flit of a worm
        credit,        ///< `value` flits of `channel` are free
        front,         ///< The next packet has reached the front of `channel`
        allocated,     ///< `channel` has sat out the allocation delay
        channel_free,  ///< A tail has left by `channel`
        retry,         ///< `channel`'s input port may be able to send
        delivery,      ///< Packet `value` is wholly in a node's input buffer
        input_room,    ///< `value` flits of that buffer are free
        output_room,   ///< A packet has left a node's output buffer
        timer,         ///< The node whose output buffer `channel` is has something to do
    };

    [[nodiscard]] bool carries_packet() const { return kind == Kind::head || kind == Kind::delivery; }

    ChannelId channel;
    std::uint32_t value = 0;
    Kind kind = Kind::timer;
};

/// An event for another partition, with its packet if it carries one.
struct Mail {
    Packet packet;
    Time at{};
    Event event;
    PartitionId to = 0;
};

struct NoRoute {
    Time at{};
    SwitchId where = 0;
    NodeId destination = 0;
    auto operator<=>(const NoRoute&) const = default;
};

struct FabricCounts {
    std::int64_t events = 0;
    std::int64_t injected = 0;
    std::int64_t delivered = 0;
    std::int64_t packet_hops = 0;
    std::int64_t flit_hops = 0;
};

/// A way on for a packet that is choosing.
struct Option {
    LaneId lane;
    std::uint32_t route_state = 0;
};

/// Some switches and their nodes, with a clock of their own. An instant has four phases: events, nodes,
/// channels, links. Each phase works through a list of what was stirred, in an order that changes nothing.
struct Partition {
    Partition(const Network& wiring, FabricState& shared, PartitionId which, NodeStack& above, Random seed,
              std::size_t most_packets);

    /// Handles every instant before `end`, and returns how many events that was.
    std::int64_t run_until(Time end);
    void receive(const Mail& mail);

    Channel& channel(ChannelId id) { return state.channels[state.slot(id)]; }
    Gate& gate(ChannelId id) { return state.gates[state.slot(id)]; }
    Lane& lane(LaneId id) { return state.lanes[state.slot(id)]; }
    NodeBuffers& buffers(NodeId node, std::uint32_t virtual_network) {
        return state.node_buffers[std::size_t{node} * network.virtual_networks + virtual_network];
    }
    [[nodiscard]] LaneId lane_of(ChannelId id) const {
        return {id.link(), state.outputs[id.link()].type->lane_of_channel[id.index()]};
    }
    /// What moves at once: a flit, or the whole packet.
    [[nodiscard]] Flits unit(const Channel& from) const { return wormhole ? 1 : from.remaining; }

    [[gnu::always_inline]] void post(PartitionId to, Time at, const Event& event) {
        if (to == number) [[likely]] {
            calendar.schedule(at, event);
        } else {
            mail_out(to, at, event);
        }
    }

    void stir_input(LinkId link) { stir(state.inputs[link].stirred, stirred_inputs, link); }
    void stir_node(NodeId node) { stir(state.nodes[node].stirred, stirred_nodes, node); }
    void stir_lane(LaneId which) {
        if (lane(which).watched) stirred_switches.push_back(network.source[which.link()]);
        stir(lane(which).stirred, stirred_lanes, which);
    }

    /// `packet`'s own stream at one place.
    [[nodiscard]] Random dice(const Packet& packet) const {
        return random.stream(packet.identity()).stream(packet.hops);
    }

    const Network& network;
    FabricState& state;
    NodeStack& stack;
    PartitionId number;
    bool wormhole;
    bool mixed_speeds;
    Random random;
    Time now{};
    Calendar<Event> calendar;
    PacketPool packets;
    FabricCounts counts;
    std::optional<NoRoute> no_route;
    std::vector<Mail> outbox;

    /// Events mark a unit's arrival only once it is through the switch's pipeline. Its departure is put off
    /// by as long, in a queue for each link type, so that `Input::held` counts the flits in the pipeline too.
    struct Departure {
        Time counts_from;
        LinkId link;
        Flits flits;
    };
    std::vector<std::deque<Departure>> departures;

    std::vector<NodeId> stirred_nodes;
    std::vector<SwitchId> stirred_switches;
    std::vector<LaneId> stirred_lanes;
    std::vector<LinkId> stirred_inputs;
    std::vector<LinkId> contested_outputs;
    std::vector<Hop> hops;
    std::vector<Option> options;

private:
    template <class Id>
    static void stir(bool& stirred, std::vector<Id>& list, Id which) {
        if (!stirred) list.push_back(which);
        stirred = true;
    }

    void mail_out(PartitionId to, Time at, Event event);
};

}  // namespace weir
