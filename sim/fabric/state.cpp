#include "sim/fabric/state.hpp"

#include "weir/memory.hpp"

namespace weir {

/// The arrays are in one block, so that huge pages can cover them.
struct FabricState::Storage {
    explicit Storage(const Network& network)
        : memory(static_cast<std::size_t>(bytes_needed(network.links + network.nodes, network.most_channels,
                                                       network.most_lanes, true)),
                 huge_pages()),
          districts(network),
          choosers(network.switches),
          bay_outputs(network.mechanisms.has_bays() ? network.links : 0) {}

    template <class Element>
    std::span<Element> array(std::size_t size) {
        static_assert(std::is_trivially_destructible_v<Element>);
        auto* first = std::pmr::polymorphic_allocator<>{&memory}.allocate_object<Element>(size);
        std::uninitialized_value_construct_n(first, size);
        return {first, size};
    }

    std::pmr::monotonic_buffer_resource memory;
    Districts districts;
    std::vector<std::vector<Chooser>> choosers;
    std::vector<BayOutput> bay_outputs;
};

FabricState::FabricState(const Network& network, PartitionId parts)
    : storage(std::make_shared<Storage>(network)),
      districts(&storage->districts),
      channel_stride(network.most_channels),
      lane_stride(network.most_lanes),
      partitions(parts),
      owner(storage->array<PartitionId>(network.switches + network.nodes)),
      is_cut(storage->array<bool>(network.links)),
      inputs(storage->array<Input>(network.links + network.nodes)),
      arriving(storage->array<Arriving>(network.flit_times.size() > 1 ? inputs.size() : 0)),
      outputs(storage->array<Output>(network.links)),
      blocking(storage->array<Blocking>(network.links)),
      channels(storage->array<Channel>(inputs.size() * channel_stride)),
      tickets(storage->array<Ticket>(channels.size())),
      gates(storage->array<Gate>(outputs.size() * channel_stride)),
      lanes(storage->array<Lane>(outputs.size() * lane_stride)),
      last_precedence(storage->array<std::int64_t>(lanes.size())),
      leaders(storage->array<ChannelId>(lanes.size())),
      nodes(storage->array<NodeState>(network.nodes)),
      node_buffers(storage->array<NodeBuffers>(nodes.size() * network.virtual_networks)),
      choosers(storage->choosers),
      bay_outputs(storage->bay_outputs) {
    const Mechanisms& mechanisms = network.mechanisms;
    make_room_for_mechanisms(network);
    divide(network);
    for (std::size_t index = 0; index < channel_stride; ++index)
        channels_by_index[index] = &channels[index * inputs.size()];
    for (LinkId link = 0; link < inputs.size(); ++link) {
        inputs[link].timing = network.type(link).timing;
    }
    for (LinkId link = 0; link < network.links; ++link) {
        const LinkType& type = network.type(link);
        outputs[link].timing = type.timing;
        outputs[link].to_node = type.role == Role::to_node;
        for (std::uint32_t channel = 0; channel < type.channels(); ++channel) {
            // A packet reserves all its room at a node as it wins the channel, and spends no credits.
            gates[slot(ChannelId{link, channel})].credits =
                mechanisms.counts_credits() || type.role == Role::to_node ? type.buffer : plenty;
            Lane& lane = lanes[slot(LaneId{link, type.lane_of_channel[channel]})];
            if (type.role == Role::to_node)
                lane.room =
                    mechanisms.never_waits() ? plenty : type.input_buffers[type.lane_of_channel[channel]];
            // With one channel there is nothing to choose, so a packet waits for room as its holder. That
            // keeps the allocation delay out of the credit's way back. Only a holder can draw on a pool.
            lane.needs_room =
                type.role == Role::to_node || type.slot > 0 ||
                (!network.wormhole && lane.unheld != 0 && (type.pool == 0 || !mechanisms.counts_credits()));
            lane.unheld |= ChannelMask{1} << channel;
        }
    }
    for (std::size_t at = 0; at < node_buffers.size(); ++at) {
        const auto node = static_cast<NodeId>(at / network.virtual_networks);
        node_buffers[at].output_room = network.type(network.output_buffers_of(node)).buffer;
    }
}

/// Each layer of a layered network is divided alike, which keeps the work even and the subtrees whole.
void FabricState::divide(const Network& network) const {
    const Layout layout = network.topology.layout();
    SwitchId first = 0;
    for (const std::uint64_t size :
         layout.shape == Layout::Shape::layers ? layout.panels : std::vector{network.switches}) {
        for (std::uint64_t at = 0; at < size; ++at)
            owner[first++] = static_cast<PartitionId>(at * partitions / size);
    }
    for (NodeId node = 0; node < network.nodes; ++node)
        owner[network.switches + node] = owner[network.source[network.link_to[node]]];
    for (LinkId link = 0; link < network.links; ++link)
        is_cut[link] = owner[network.source[link]] != owner[network.target[link]];
}

void FabricState::make_room_for_mechanisms(const Network& network) {
    const Mechanisms& mechanisms = network.mechanisms;
    if (mechanisms.has_pools || !mechanisms.counts_credits()) {
        accounts = storage->array<Occupancy>(gates.size());
        pools = storage->array<SharedPool>(network.links);
    }
    if (mechanisms.has_incidents()) incidents = storage->array<IncidentLog>(network.links);
    if (network.ranks_links()) {
        created = storage->array<Time>(channels.size());
        best_precedence = storage->array<std::int64_t>(network.links);
    }
    if (mechanisms.has_weights)
        shares =
            storage->array<std::int64_t>((outputs.size() + inputs.size()) * (network.virtual_networks + 1));
    if (mechanisms.has_bays()) {
        bay_inputs = storage->array<BayInput>(network.links);
        input_fifos = storage->array<PacketQueue>(gates.size());
        output_queues = storage->array<PacketQueue>(lanes.size());
    }
}

double FabricState::bytes_needed(double inputs, double channels_each, double lanes_each, bool is_plain) {
    constexpr double wiring_and_statistics = 120;
    const double mechanisms = sizeof(SharedPool) + 3 * sizeof(IncidentLog) + sizeof(BayOutput) +
                              sizeof(BayInput) + channels_each * (sizeof(Occupancy) + sizeof(PacketQueue)) +
                              lanes_each * sizeof(PacketQueue);
    return inputs * ((is_plain ? 0 : mechanisms) + sizeof(Input) + sizeof(Arriving) + sizeof(Output) +
                     sizeof(Blocking) + wiring_and_statistics +
                     channels_each * (sizeof(Channel) + sizeof(Ticket) + sizeof(Gate) + sizeof(Time)) +
                     lanes_each * (sizeof(Lane) + sizeof(std::int64_t) + sizeof(ChannelId)));
}

}  // namespace weir
