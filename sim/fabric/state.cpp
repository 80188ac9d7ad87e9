#include "sim/fabric/state.hpp"

#include "sim/kernel/memory.hpp"

namespace weir {

FabricState::FabricState(const Network& network, PartitionId parts)
    : memory(static_cast<std::size_t>(bytes_needed(network.links + network.nodes, network.most_channels, network.most_lanes)), huge_pages()),
      channel_stride(network.most_channels),
      lane_stride(network.most_lanes),
      partitions(parts),
      inputs(network.links + network.nodes, &memory),
      occupancy(inputs.size(), &memory),
      arriving(network.flit_times.size() > 1 ? inputs.size() : 0, &memory),
      outputs(network.links, &memory),
      blocking(network.links, &memory),
      channels(inputs.size() * channel_stride, &memory),
      tickets(channels.size(), &memory),
      gates(outputs.size() * channel_stride, &memory),
      lanes(outputs.size() * lane_stride, &memory),
      last_precedence(lanes.size(), &memory),
      nodes(network.nodes, &memory),
      node_buffers(nodes.size() * network.virtual_networks, &memory),
      choosers(network.switches) {
    for (std::uint64_t at = 0; at < network.switches; ++at) {
        owner.push_back(static_cast<PartitionId>(at * partitions / network.switches));
    }
    for (const LinkId link : network.link_to) owner.push_back(owner[network.source[link]]);

    for (LinkId link = 0; link < inputs.size(); ++link) {
        inputs[link].type = network.type_of[link];
        inputs[link].last_sent = static_cast<std::uint8_t>(network.type(link).channels() - 1);
    }
    for (LinkId link = 0; link < network.links; ++link) {
        const LinkType& type = network.type(link);
        outputs[link].type = network.type_of[link];
        outputs[link].to_node = type.role == Role::to_node;
        for (std::uint32_t channel = 0; channel < type.channels(); ++channel) {
            // A packet reserves all its room at a node as it wins the channel, and spends no credits.
            gates[slot(ChannelId{link, channel})].credits = type.buffer;
            Lane& lane = lanes[slot(LaneId{link, type.lane_of_channel[channel]})];
            lane.room = type.buffer;
            lane.has_one_channel = lane.unheld == 0;
            lane.unheld |= ChannelMask{1} << channel;
        }
    }
    for (std::size_t at = 0; at < node_buffers.size(); ++at) {
        const auto node = static_cast<NodeId>(at / network.virtual_networks);
        node_buffers[at].output_room = network.type(network.output_buffers_of(node)).buffer;
    }
}

double FabricState::bytes_needed(double inputs, double channels_each, double lanes_each) {
    constexpr double wiring_and_statistics = 112;
    return inputs *
           (sizeof(Input) + sizeof(Occupancy) + sizeof(Arriving) + sizeof(Output) + sizeof(Blocking) + wiring_and_statistics +
            channels_each * (sizeof(Channel) + sizeof(Ticket) + sizeof(Gate)) + lanes_each * (sizeof(Lane) + sizeof(std::int64_t)));
}

}  // namespace weir
