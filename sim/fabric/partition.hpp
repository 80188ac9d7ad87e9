#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/fabric/event.hpp"
#include "sim/fabric/interconnect.hpp"
#include "sim/fabric/move.hpp"
#include "sim/fabric/node_stack.hpp"
#include "sim/kernel/agenda.hpp"
#include "sim/kernel/foresight.hpp"
#include "sim/kernel/roster.hpp"

namespace weir {

/// A way on for a packet that is choosing.
struct Option {
    LaneId lane;
    std::uint32_t route_state = 0;
    std::uint32_t length = 1;
};

/// A routed packet at the front of a channel, about to join a lane's queue.
struct Request {
    ChannelId from;
    LaneId lane;
};

/// A unit that is through a switch's pipeline.
struct Arrival {
    ChannelId channel;
    PacketId packet = no_packet;  ///< None for the body of a worm
};

/// A bay whose turn another takes.
struct Snub {
    std::uint32_t bay = 0;
    std::uint32_t turns = 0;  ///< What that counts as
};

/// An output's offer to take the first packet of one of its bays.
struct Grant {
    LinkId output = 0;
    std::uint32_t bay = 0;
    ChannelId from = {};
    ChannelId to = {};  ///< If it goes straight onto the link
    Snub snub = {};
};

/// Some switches and their nodes, with a clock of their own. An instant has four phases: events, nodes,
/// channels, links. Each phase works through a list of what was stirred, in an order that changes nothing.
struct alignas(64) Partition {
    Partition(const Network& wiring, const FabricState& shared, PartitionId which, NodeStack& above,
              Random seed, std::size_t most_packets);

    /// Handles every instant before `end`.
    void run_until(Time end);
    /// Empties the bag.
    void receive(Mailbag& bag);
    [[nodiscard]] Time next_event() const { return std::min(agenda.next(), alarms.next()); }

    [[nodiscard]] Channel& channel(ChannelId id) const { return state.channel(id); }
    [[nodiscard]] Gate& gate(ChannelId id) const { return state.gates[state.slot(id)]; }
    [[nodiscard]] Occupancy& account(ChannelId id) const { return state.accounts[state.slot(id)]; }
    [[nodiscard]] Lane& lane(LaneId id) const { return state.lanes[state.slot(id)]; }
    [[nodiscard]] NodeBuffers& buffers(NodeId node, std::uint32_t virtual_network) const {
        return state.node_buffers[std::size_t{node} * network.virtual_networks + virtual_network];
    }
    [[nodiscard]] const LinkTiming& timing(const Input& input) const { return timings[input.timing]; }
    [[nodiscard]] const LinkTiming& timing(const Output& output) const { return timings[output.timing]; }
    [[nodiscard]] LaneId lane_of(ChannelId id) const {
        return {id.link(), state.lane_stride == 1 ? 0U : network.type(id.link()).lane_of_channel[id.index()]};
    }
    [[nodiscard]] Move move(ChannelId from, ChannelId to) const {
        return {&channel(from), &state.inputs[from.link()], &state.outputs[to.link()], from, to};
    }
    /// What moves at once: a flit, or the whole packet.
    [[nodiscard]] Flits unit(const Channel& from) const { return wormhole ? 1 : from.remaining; }

    /// To whoever owns the other end of the event's link.
    [[gnu::always_inline]] void post(EventKind kind, Time at, Event event) {
        if (is_alone || !state.is_cut[event.channel.link()]) [[likely]] {
            agenda.schedule(kind, at, event);
        } else {
            post_among_others(kind, at, event);
        }
    }

    /// To the owner of any vertex.
    void post_to(std::uint32_t vertex, EventKind kind, Time at, Event event);

    /// As `post`, for the first `count` of the agenda's drafts.
    [[gnu::always_inline]] void post_drafts(EventKind kind, Time at, std::size_t count) {
        agenda.schedule_drafts(kind, at, is_alone ? count : mail_cut_drafts(kind, at, count));
    }

    [[gnu::always_inline]] void stir_input_if(bool wanted, LinkId link) {
        stirred_inputs.join_if(wanted, state.inputs[link].stirred, link);
    }
    void stir_node(NodeId node) { stirred_nodes.join_if(true, state.nodes[node].stirred, node); }
    [[gnu::always_inline]] void stir_lane(LaneId id) { stir_lane(id, lane(id)); }
    [[gnu::always_inline]] void stir_lane(LaneId id, Lane& stirred) {
        if (stirred.watched) [[unlikely]]
            stir_switch(network.source[id.link()]);
        stirred_lanes.join_if(true, stirred.stirred, id);
    }

    void stir_pool(LinkId link) { stirred_pools.join_if(true, state.pools[link].stirred, link); }
    void stir_output(LinkId link) { stirred_outputs.join_if(true, state.bay_outputs[link].stirred, link); }

    /// Whether the winner of a turn keeps it. Where packets are lost, strict turns would fall into step with
    /// the losses, and one of two equal senders would bear them all.
    [[nodiscard]] bool breaks_step(LinkId link) const {
        return mechanisms.can_lose &&
               random.stream(static_cast<std::uint64_t>(now.count())).stream(link).below(8) == 0;
    }

    /// `packet`'s own stream at one place.
    [[nodiscard]] Random dice(const Packet& packet) const {
        return random.stream(packet.identity()).stream(packet.hops);
    }

    const Network& network;
    FabricState state;
    NodeStack& stack;
    const LinkTiming* timings;
    PartitionId number;
    bool is_alone;
    bool is_reactive;
    bool wormhole;
    bool mixed_speeds;
    bool ports_differ;           ///< In speed or in switch latency
    bool sorts_are_timed_alike;  ///< Any two moves of one Sort have the same timings
    bool ranks;
    bool ranks_links;
    bool is_plain;
    bool has_plain_credits;  ///< Which only add to a gate
    bool defers_arrivals;    ///< To a phase of their own
    bool lends;              ///< Senders draw on pools
    bool is_large;           ///< Its state outgrows the processor's nearest caches, so looking ahead pays
    bool is_huge;            ///< It outgrows them all
    Mechanisms mechanisms;
    Random random;
    Time now{};
    Agenda<EventKind, regular_event_kinds, Event> agenda;
    Calendar<Alarm> alarms;
    PacketPool packets;
    FabricCounts counts;
    /// Dropped packets that are still in a pool. Only the sum over partitions counts.
    std::int64_t untold_losses = 0;
    std::optional<NoRoute> no_route;
    std::vector<PacketId> stranded;  ///< With no route, and so with no bay
    std::vector<Mailbag> outboxes;   ///< By partition

    /// Events mark a unit's arrival only once it is through the switch's pipeline. Its departure is put off
    /// by as long, in a queue for each length of pipeline, so that `Input::held` counts the flits in the
    /// pipeline too.
    std::vector<Line<Event>> departures;

    Fifo<ChannelId> signals;
    Fifo<Arrival> arrivals;
    Fifo<ChannelId> relieved;  ///< They have sent a pause, and have more room now
    Fifo<PacketId> entrants;   ///< Of bays
    Fifo<PacketId> caught_up;
    Roster<NodeId> stirred_nodes;
    Fifo<ChannelId> weighers;  ///< With a choice to make by load
    Fifo<Request> requests;
    std::vector<SwitchId> stirred_switches;
    Roster<LaneId> stirred_lanes;
    Roster<LinkId> stirred_pools;
    Roster<LinkId> stirred_outputs;
    Roster<LinkId> stirred_inputs;

    // Scratch space within a phase.
    std::vector<NodeId> sorted_nodes;
    std::vector<Hop> hops;
    std::vector<Option> options;
    Fifo<LaneId> claimed_lanes;
    Fifo<LaneId> vacated_lanes;
    DistrictLists by_district;
    Fifo<LinkId> hesitant;  ///< Inputs with more to weigh than whose turn it is
    Fifo<Bid> bids;
    Fifo<Grant> grants;
    std::vector<LinkId> unmatched;
    std::vector<std::pair<std::uint64_t, PacketId>> lots;
    std::vector<ChannelId> passed_over;
    MovePiles piles;

private:
    void stir_switch(SwitchId at);
    void post_among_others(EventKind kind, Time at, Event event);
    /// Returns how many are left.
    std::size_t mail_cut_drafts(EventKind kind, Time at, std::size_t count);
    template <bool plain>
    void run_phases();
};

}  // namespace weir
