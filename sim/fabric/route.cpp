#include "sim/fabric/route.hpp"

namespace weir {

Hop choose(const Partition& partition, const Packet& packet, const std::vector<Hop>& hops) {
    std::uint32_t ways = 0;
    for (const Hop& hop : hops) ways += hop.ports;
    ensure(ways > 0, "a hop has at least one port");
    std::uint32_t way = partition.dice(packet).below(ways);
    const Hop* hop = hops.data();
    for (; way >= hop->ports; ++hop) way -= hop->ports;
    return {hop->port + way, 1, hop->channel_class, hop->state};
}

void start_choosing(Partition& partition, ChannelId id, const Packet& packet) {
    const LinkType& type = partition.network.type(id.link());
    const SwitchId at = partition.network.target[id.link()];
    const std::int64_t precedence = type.arbiter->precedence(
        {packet.created, type.network_of_channel[id.index()], 0, partition.dice(packet)});
    partition.channel(id).stage = Stage::choosing;
    const Chooser chooser{precedence, partition.now, id};
    std::vector<Chooser>& choosers = partition.state.choosers[at];
    choosers.insert(std::ranges::upper_bound(choosers, chooser), chooser);
    partition.stirred_switches.push_back(at);
}

void strand(Partition& partition, ChannelId id, const Packet& packet) {
    partition.channel(id).stage = Stage::stranded;
    const NoRoute no_route{partition.now, partition.network.target[id.link()], packet.destination};
    partition.no_route = std::min(partition.no_route.value_or(no_route), no_route);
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
