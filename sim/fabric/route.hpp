#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "sim/fabric/partition.hpp"

// From a packet's reaching the front of a channel to its asking for an output channel.
namespace weir {

/// Every lane that the routing offers to the packet at the front of a channel.
void list_options(const Partition& partition, ChannelId id, std::vector<Hop>& hops,
                  std::vector<Option>& options);
/// Commits a packet in a channel to the least loaded of its ways on.
LaneId least_loaded(Partition& partition, ChannelId id, Packet& packet);

/// Which of `ways` the scenario has the packet take, if it says. Place 0 is its source, and then come the
/// switches.
std::optional<std::uint32_t> scripted_way(const Partition& partition, const Packet& packet,
                                          std::uint32_t place, std::uint32_t ways);
/// These three are where a routing's committed choices are made.
std::uint32_t choose_first_state(const Partition& partition, const Packet& packet, NodeId source,
                                 std::uint32_t states);
void choose_by_load(Partition& partition);
/// Returns a Hop of one port.
Hop choose(const Partition& partition, const Packet& packet, const std::vector<Hop>& hops);
void start_choosing(Partition& partition, ChannelId id, const Packet& packet);
void strand(Partition& partition, ChannelId id, const Packet& packet);

[[gnu::always_inline]] inline Choice ask_routing(const Partition& partition, ChannelId id,
                                                 const Packet& packet, std::vector<Hop>& hops) {
    hops.clear();
    const SwitchId at = partition.network.target[id.link()];
    return partition.network.routing.route({at, id.link(), packet.destination, packet.route_state}, hops);
}

[[gnu::always_inline]] inline LaneId lane_for(const Partition& partition, ChannelId from, std::uint32_t port,
                                              std::uint32_t channel_class) {
    const Network& network = partition.network;
    const SwitchId at = network.target[from.link()];
    const LinkId first = network.first_link[at];
    ensure(port < network.first_link[at + 1] - first, "a routing names only ports that exist");
    if (partition.state.lane_stride == 1) return {first + port, 0};
    const LinkType& onward = network.type(first + port);
    return {first + port,
            network.type(from.link()).network_of_channel[from.index()] * onward.lanes_per_network +
                onward.lane_of_class(channel_class)};
}

[[gnu::always_inline]] inline void foresee_lane(Partition& partition, LaneId lane) {
    prefetch(partition.lane(lane));
    prefetch(partition.state.outputs[lane.link()]);
    const std::span<const Gate> gates = partition.state.gates.subspan(
        partition.state.slot(ChannelId{lane.link(), 0}), partition.state.channel_stride);
    prefetch(gates.front());
    prefetch(gates.back());
}

[[gnu::always_inline]] inline void request_lane(Partition& partition, ChannelId id, Channel& channel,
                                                LaneId lane) {
    channel.stage = Stage::queued;
    channel.output = {lane.link(), lane.index()};
    // The phases that follow look ahead, but cannot for the first few on their lists.
    if (partition.is_large && partition.requests.items().size() < foresight) foresee_lane(partition, lane);
    partition.requests.push({id, lane});
}

/// No sound routing takes a packet over every link twice.
[[gnu::always_inline]] inline bool has_no_way(const Partition& partition, const Packet& packet) {
    return partition.hops.empty() || packet.hops > 2 * partition.network.links;
}

/// Commits a packet to one of the ways that the routing has just listed.
[[gnu::always_inline]] inline LaneId by_chance(Partition& partition, ChannelId id, Packet& packet) {
    const std::vector<Hop>& hops = partition.hops;
    const Hop hop =
        hops.size() == 1 && hops.front().ports == 1 ? hops.front() : choose(partition, packet, hops);
    packet.route_state = hop.state;
    return lane_for(partition, id, hop.port, hop.channel_class);
}

/// Routes the packet that has reached the front of a channel, and has it wait for an output channel.
[[gnu::always_inline]] inline void request_channel(Partition& partition, ChannelId id, Channel& channel) {
    Packet& packet = partition.packets[channel.packets.front];
    channel.remaining = packet.flits;
    if (partition.ranks_links) [[unlikely]]
        partition.state.created[partition.state.slot(id)] = packet.created;
    channel.next_unit = partition.wormhole && packet.flits > 1 ? sorts::head : sorts::head | sorts::tail;
    if (id.link() >= partition.network.links) {
        channel.next_unit |= sorts::from_node;
        // A node's link has one lane for each virtual network.
        request_lane(partition, id, channel,
                     {partition.network.link_from(id.link() - partition.network.links), id.index()});
        return;
    }
    const Choice choice = ask_routing(partition, id, packet, partition.hops);
    if (has_no_way(partition, packet)) [[unlikely]] {
        channel.stage = Stage::stranded;
        strand(partition, id, packet);
    } else if (choice == Choice::open) {
        start_choosing(partition, id, packet);
    } else if (choice == Choice::by_load) [[unlikely]] {
        // The load is read once all of this instant's credits are in.
        channel.stage = Stage::queued;
        partition.weighers.push(id);
    } else {
        request_lane(partition, id, channel, by_chance(partition, id, packet));
    }
}

/// A packet has been put in a channel.
[[gnu::always_inline]] inline void packet_joined(Partition& partition, ChannelId id, Channel& channel) {
    if (channel.stage != Stage::empty) return;
    const Input& input = partition.state.inputs[id.link()];
    if (both(input.last_sent == id.index(), partition.now < input.busy_until)) {
        channel.stage = Stage::advancing;
        partition.agenda.schedule(EventKind::front, input.busy_until, {id});
    } else {
        request_channel(partition, id, channel);
    }
}

}  // namespace weir
