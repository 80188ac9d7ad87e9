#include <algorithm>


#include "sim/fabric/phases.hpp"

namespace weir {
namespace {

Choice ask_routing(const Partition& partition, ChannelId id, const Packet& packet, std::vector<Hop>& hops) {
    hops.clear();
    const SwitchId at = partition.network.target[id.link()];
    return partition.network.routing.route({at, id.link(), packet.destination, packet.route_state}, hops);
}

/// Classes beyond a link's lanes fold onto its last.
[[gnu::always_inline]] inline LaneId lane_for(const Partition& partition, ChannelId from, std::uint32_t port, std::uint32_t channel_class) { const std::uint32_t at = partition.network.place_of(from.link()); const LinkId first = partition.network.first_link[at]; ensure(port < partition.network.first_link[at + 1] - first, "a routing names only ports that exist");
 if (partition.state.lane_stride == 1) return {first + port, 0};
    const std::uint32_t lanes = partition.network.type(first + port).lanes_per_network;
    return {first + port,
            partition.network.type(from.link()).network_of_channel[from.index()] * lanes + std::min(channel_class, lanes - 1)};
}

/// The one place where a routing's committed choices are made. Returns a Hop of one port.
Hop choose(const Partition& partition, const Packet& packet, const std::vector<Hop>& hops) {
    if (hops.size() == 1 && hops.front().ports == 1) [[likely]]
        return hops.front();
    std::uint32_t ways = 0;
    for (const Hop& hop : hops) ways += hop.ports;
    ensure(ways > 0, "a hop has at least one port");
    std::uint32_t way = partition.dice(packet).below(ways);
    const Hop* hop = hops.data();
    for (; way >= hop->ports; ++hop) way -= hop->ports;
    return {hop->port + way, 1, hop->channel_class, hop->state};
}

[[gnu::always_inline]] inline void request_lane(Partition& partition, ChannelId id, Channel& channel, LaneId lane) {
    channel.stage = Stage::queued;
    channel.output = {lane.link(), lane.index()};
 partition.requests.push({id, lane});
}

void start_choosing(Partition& partition, ChannelId id, const Packet& packet) {
    const LinkType& type = partition.network.type(id.link());
const SwitchId at = partition.network.target[id.link()];
 const std::int64_t precedence = type.arbiter->precedence( {packet.created, type.network_of_channel[id.index()], 0, partition.dice(packet)});
    partition.channel(id).stage = Stage::choosing;
    partition.state.choosers[at].push_back({precedence, partition.now, id});
    partition.stirred_switches.push_back(at);
}

void strand(Partition& partition, ChannelId id, const Packet& packet) {
    partition.channel(id).stage = Stage::stranded;
    const NoRoute no_route{partition.now, partition.network.target[id.link()], packet.destination};
    partition.no_route = std::min(partition.no_route.value_or(no_route), no_route);
}

}  // namespace

void request_channel(Partition& partition, ChannelId id, Channel& channel) {
    Packet& packet = partition.packets[channel.packets.front];
    channel.remaining = packet.flits;
    channel.created = packet.created;
    channel.next_unit = partition.unit(channel) == packet.flits ? sorts::head | sorts::tail : sorts::head;
if (id.link() >= partition.network.links) {
 channel.next_unit |= sorts::from_node;
        request_lane(partition, id, channel, lane_for(partition, id, 0, 0));
        return;
    }
    const Choice choice = ask_routing(partition, id, packet, partition.hops);
    // No sound routing takes a packet over every link twice.
    if (partition.hops.empty() || packet.hops > 2 * partition.network.links) [[unlikely]] {
        strand(partition, id, packet);
    } else if (choice == Choice::open) {
        start_choosing(partition, id, packet);
    } else {
        const Hop hop = choose(partition, packet, partition.hops);
        packet.route_state = hop.state;
        request_lane(partition, id, channel, lane_for(partition, id, hop.port, hop.channel_class));
    }
}

void list_options(const Partition& partition, ChannelId id, std::vector<Hop>& hops,
                  std::vector<Option>& options) {
    const Channel& channel = partition.state.channels[partition.state.slot(id)];
    ask_routing(partition, id, partition.packets[channel.packets.front], hops);
    options.clear();
    for (const Hop& hop : hops) {
        for (std::uint32_t port = hop.port; port < hop.port + hop.ports; ++port) {
            options.push_back({lane_for(partition, id, port, hop.channel_class), hop.state});
        }
    }
}

}  // namespace weir
