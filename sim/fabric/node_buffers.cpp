#include <algorithm>

#include "sim/fabric/phases.hpp"
#include "sim/fabric/route.hpp"
#include "sim/kernel/sort.hpp"

namespace weir {
namespace {

class NodeTurn final : public NodePort {
public:
    NodeTurn(Partition& partition, NodeId here)
        : NodePort(here, partition.now), partition_(partition), state_(partition.state.nodes[here]) {}

    void serve() {
        state_.stirred = false;
        const bool may_send = std::exchange(state_.may_send, false) || partition_.is_reactive;
        do {
            if (state_.arrived != 0) drain();
        } while (may_send && partition_.stack.fill(*this) && state_.arrived != 0);
    }

    bool fits(std::uint32_t virtual_network, Flits flits, bool /*is_control*/) override {
        return holds_or_awaits(flits <= partition_.buffers(node, virtual_network).output_room);
    }

    bool has_left(std::uint32_t virtual_network, std::uint32_t ticket) override {
        return holds_or_awaits(
            static_cast<std::int32_t>(partition_.buffers(node, virtual_network).departed - ticket) >= 0);
    }

    Label* label() override { return &partition_.packets.label(latest_); }

    void set_alarm(Time at, std::uint32_t owner, std::uint64_t token) override {
        partition_.alarms.schedule(at, {token, owner, node});
    }

    void ring_now(const Alarm& alarm) override { partition_.alarms.schedule(now, alarm); }

    std::uint32_t push(std::uint32_t virtual_network, const Packet& packet, bool /*is_control*/) override {
        NodeBuffers& buffers = partition_.buffers(node, virtual_network);
        ensure(packet.flits <= buffers.output_room, "a node pushes only what fits in its output buffer");
        buffers.output_room -= packet.flits;
        const PacketId pushed = latest_ = partition_.packets.add(packet);
        if (partition_.packets.has_labels()) partition_.packets.label(pushed) = {};
        const Routing& routing = partition_.network.routing;
        const std::uint32_t states = routing.first_states(node, packet.destination);
        partition_.packets[pushed].route_state = routing.first_state(
            node, packet.destination, states == 1 ? 0 : choose_first_state(partition_, packet, node, states));
        const ChannelId id{partition_.network.output_buffers_of(node), virtual_network};
        Channel& channel = partition_.channel(id);
        channel.present += packet.flits;
        partition_.packets.push(channel.packets, pushed);
        packet_joined(partition_, id, channel);
        return ++buffers.pushed;
    }

    void wake_at(Time at) override {
        ensure(at > partition_.now, "a node asks to be woken only in the future");
        partition_.agenda.schedule(EventKind::timer, at, {{partition_.network.output_buffers_of(node), 0}});
    }

private:
    bool holds_or_awaits(bool holds) {
        state_.awaits_departure = either(state_.awaits_departure, !holds);
        return holds;
    }

    /// The virtual networks take turns, a packet at a time.
    void drain() {
        const LinkId link = partition_.network.link_to[node];
        const LinkType& type = partition_.network.type(link);
        for (ChannelMask refused = 0; (state_.arrived & ~refused) != 0;) {
            if (!state_.draining)
                start_draining(type, next_in_turn(state_.arrived & ~refused, state_.last_drained));
            if (state_.drain_until > partition_.now) return;
            state_.draining = false;
            // What one packet sets off may make room for another.
            refused = hand_over(link, type, state_.last_drained)
                          ? 0
                          : refused | ChannelMask{1} << state_.last_drained;
        }
    }

    void start_draining(const LinkType& type, std::uint32_t virtual_network) {
        state_.draining = true;
        state_.last_drained = static_cast<Small>(virtual_network);
        const NodeBuffers& buffers = partition_.buffers(node, virtual_network);
        if (!type.drain || buffers.refused) return;
        const Packet& packet = partition_.packets[buffers.input.front];
        // A node that was free started on the packet as its first byte came in.
        const Time start = std::max(state_.drain_until, partition_.now - type.flit_time * packet.flits);
        const Bytes size{packet.payload + partition_.network.format.header.count};
        state_.drain_until = std::max(start + size / *type.drain, partition_.now);
        if (state_.drain_until > partition_.now) wake_at(state_.drain_until);
    }

    bool hand_over(LinkId link, const LinkType& type, std::uint32_t virtual_network) {
        NodeBuffers& buffers = partition_.buffers(node, virtual_network);
        const Packet& packet = partition_.packets[buffers.input.front];
        const auto flits = packet.flits;
        latest_ = buffers.input.front;
        buffers.refused = !partition_.stack.take(*this, packet);
        if (buffers.refused) return false;
        const ChannelId channel{link, virtual_network * type.channels_per_network};
        // A node is in the partition of the switch that feeds it.
        partition_.agenda.schedule(EventKind::input_room, partition_.now + type.credit_time,
                                   {channel, flits});
        partition_.packets.remove(partition_.packets.pop(buffers.input));
        ++partition_.counts.delivered;
        buffers.input_held -= flits;
        if (buffers.input.empty()) state_.arrived &= ~(ChannelMask{1} << virtual_network);
        return true;
    }

    Partition& partition_;
    NodeState& state_;
    PacketId latest_ = no_packet;
};

[[gnu::always_inline]] inline void foresee_turn(Partition& partition, NodeId node, NodeStack::Notice notice) {
    if (!partition.state.nodes[node].may_send) return;
    partition.stack.foresee_fill(node, notice);
    if (notice == NodeStack::Notice::early) {
        prefetch(partition.channel({partition.network.output_buffers_of(node), 0}));
    }
}

/// Puts a long list nearly in order, so that this phase and those after it sweep through memory.
void sort_stirred_nodes(Partition& partition) {
    constexpr std::size_t worth_sorting = 1024;
    constexpr unsigned key_bits = 16;
    const std::span<NodeId> nodes = partition.stirred_nodes.items();
    if (nodes.size() < worth_sorting) return;
    const int dropped = std::bit_width(partition.network.nodes >> key_bits);
    sort_by(nodes, partition.sorted_nodes, key_bits, [dropped](NodeId node) { return node >> dropped; });
}

}  // namespace

void ring_alarms(Partition& partition) {
    partition.alarms.take([&](const Alarm& alarm) {
        ++partition.counts.events;
        NodeTurn turn{partition, alarm.node};
        partition.stack.ring(turn, alarm);
        partition.stir_node(alarm.node);
    });
}

void serve_nodes(Partition& partition) {
    if (partition.is_huge) sort_stirred_nodes(partition);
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
