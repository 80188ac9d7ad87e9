#include <algorithm>

#include "sim/fabric/phases.hpp"
#include "sim/fabric/route.hpp"

namespace weir {
namespace {

class NodeTurn final : public OutputBuffers {
public:
    NodeTurn(Partition& partition, NodeId node)
        : partition_(partition), node_(node), state_(partition.state.nodes[node]) {}

    void serve() {
        state_.stirred = false;
        if (state_.arrived != 0) drain();
        if (std::exchange(state_.may_send, false)) partition_.stack.fill(node_, partition_.now, *this);
    }

    [[nodiscard]] Flits room(std::uint32_t virtual_network) const override {
        return partition_.buffers(node_, virtual_network).output_room;
    }

    void push(std::uint32_t virtual_network, const Packet& packet) override {
        ensure(packet.flits <= room(virtual_network), "a node pushes only what fits in its output buffer");
        partition_.buffers(node_, virtual_network).output_room -= packet.flits;
        const PacketId pushed = partition_.packets.add(packet);
        partition_.packets[pushed].route_state =
            partition_.network.routing.first_state(node_, packet.destination);
        const ChannelId id{partition_.network.output_buffers_of(node_), virtual_network};
        Channel& channel = partition_.channel(id);
        channel.present += packet.flits;
        partition_.packets.push(channel.packets, pushed);
        packet_joined(partition_, id, channel);
    }

    void wake_at(Time at) override {
        ensure(at > partition_.now, "a node asks to be woken only in the future");

        partition_.agenda.schedule(EventKind::timer, at, {{partition_.network.output_buffers_of(node_), 0}});
    }

private:
    /// The virtual networks take turns, a packet at a time.
    void drain() {
        const LinkId link = partition_.network.link_to[node_];
        const LinkType& type = partition_.network.type(link);
        for (ChannelMask refused = 0; (state_.arrived & ~refused) != 0;) {
            if (!state_.draining)
                start_draining(type, next_in_turn(state_.arrived & ~refused, state_.last_drained));
            if (state_.drain_until > partition_.now) return;
            state_.draining = false;
            if (!hand_over(link, type, state_.last_drained)) refused |= ChannelMask{1} << state_.last_drained;
        }
    }

    void start_draining(const LinkType& type, std::uint32_t virtual_network) {
        state_.draining = true;
        state_.last_drained = static_cast<Small>(virtual_network);
        const NodeBuffers& buffers = partition_.buffers(node_, virtual_network);
        if (!type.drain || buffers.refused) return;
        const Packet& packet = partition_.packets[buffers.input.front];
        // A node that was free started on the packet as its first byte came in.
        const Time start = std::max(state_.drain_until, partition_.now - type.flit_time * packet.flits);
        const Bytes size{packet.payload + partition_.network.format.header.count};
        state_.drain_until = std::max(start + size / *type.drain, partition_.now);
        if (state_.drain_until > partition_.now) wake_at(state_.drain_until);
    }

    bool hand_over(LinkId link, const LinkType& type, std::uint32_t virtual_network) {
        NodeBuffers& buffers = partition_.buffers(node_, virtual_network);
        const Packet& packet = partition_.packets[buffers.input.front];
        buffers.refused = !partition_.stack.take(node_, partition_.now, packet);
        if (buffers.refused) return false;
        const ChannelId channel{link, virtual_network * type.channels_per_network};
        // A node is in the partition of the switch that feeds it.
        partition_.agenda.schedule(EventKind::input_room, partition_.now + type.credit_time,
                                   {channel, packet.flits});
        partition_.packets.remove(partition_.packets.pop(buffers.input));
        ++partition_.counts.delivered;
        if (buffers.input.empty()) state_.arrived &= ~(ChannelMask{1} << virtual_network);
        return true;
    }

    Partition& partition_;
    NodeId node_;
    NodeState& state_;
};

[[gnu::always_inline]] inline void foresee_turn(Partition& partition, NodeId node, NodeStack::Notice notice) {
    if (!partition.state.nodes[node].may_send) return;
    partition.stack.foresee_fill(node, notice);
    if (notice == NodeStack::Notice::early) {
        prefetch(partition.channel({partition.network.output_buffers_of(node), 0}));
    }
}

}  // namespace

void serve_nodes(Partition& partition) {
    const std::span<const NodeId> nodes = partition.stirred_nodes.take_all();
    for (std::size_t at = 0; at < nodes.size(); ++at) {
        if (partition.is_large && at + foresight < nodes.size()) {
            foresee_turn(partition, nodes[at + foresight], NodeStack::Notice::early);
            foresee_turn(partition, nodes[at + foresight / 2], NodeStack::Notice::late);
        }
        NodeTurn{partition, nodes[at]}.serve();
    }
}

}  // namespace weir
