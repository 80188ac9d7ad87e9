#include "sim/fabric/state.hpp"

namespace weir {

FabricState::FabricState(const Network& network, PartitionId partitions)
    : channel_stride(network.most_channels),
      lane_stride(network.most_lanes),
      inputs(network.links + network.nodes),
      outputs(network.links),
      blocking(network.links),
      channels(inputs.size() * channel_stride),
      tickets(channels.size()),
      gates(outputs.size() * channel_stride),
      lanes(outputs.size() * lane_stride),
      choosers(network.switches),
      nodes(network.nodes) {
    for (std::uint64_t at = 0; at < network.switches; ++at) {
        owner.push_back(static_cast<PartitionId>(at * partitions / network.switches));
    }
    for (const LinkId link : network.link_to) owner.push_back(owner[network.source[link]]);

    for (LinkId link = 0; link < inputs.size(); ++link) {
        inputs[link].type = &network.type(link);
        inputs[link].type_index = network.type_of[link];
        inputs[link].at =
            link < network.links ? network.target[link] : network.switches + link - network.links;
    }
    for (LinkId link = 0; link < network.links; ++link) {
        const LinkType& type = network.type(link);
        inputs[link].sender = owner[network.source[link]];
        outputs[link].type = &type;
        outputs[link].receiver = owner[network.target[link]];
        for (std::uint32_t channel = 0; channel < type.channels(); ++channel) {
            // A packet reserves all its room at a node as it wins the channel, and spends no credits.
            gates[slot(ChannelId{link, channel})].credits = type.buffer;
            lanes[slot(LaneId{link, type.lane_of_channel[channel]})].room = type.buffer;
        }
    }
    for (NodeId node = 0; node < network.nodes; ++node) {
        const NodeBuffers empty{{}, network.type(network.output_buffers_of(node)).buffer};
        node_buffers.insert(node_buffers.end(), network.virtual_networks, empty);
    }
}

double FabricState::bytes_needed(double inputs, double channels_each, double lanes_each) {
    constexpr double wiring_and_statistics = 112;
    return inputs *
           (sizeof(Input) + sizeof(Output) + sizeof(Blocking) + wiring_and_statistics +
            channels_each * (sizeof(Channel) + sizeof(Ticket) + sizeof(Gate)) + lanes_each * sizeof(Lane));
}

}  // namespace weir
