#include "sim/fabric/partition.hpp"

#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {
namespace {

[[gnu::always_inline]] inline void charge_arrival(Partition& partition, ChannelId id, Flits flits) {
    Input& input = partition.state.inputs[id.link()];
    auto& departures = partition.departures[input.type_index];
    for (; !departures.empty() && departures.front().counts_from <= partition.now; departures.pop_front()) {
        partition.state.inputs[departures.front().link].held -= departures.front().flits;
    }
    input.held += flits;
    input.peak = std::max(input.peak, input.held);
    if (partition.mixed_speeds && !input.type->store_and_forward) {
        input.arriving = static_cast<std::uint8_t>(id.index());
        input.arriving_until = partition.now + input.type->flit_time * flits;
    }
    Channel& channel = partition.channel(id);
    channel.present += flits;
    ensure(channel.present <= input.type->buffer, "no buffer holds more than its size");
}

[[gnu::always_inline]] inline void apply(Partition& partition, const Event& event) {
    const ChannelId id = event.channel;
    ++partition.counts.events;
    switch (event.kind) {
        case Event::Kind::head:
            charge_arrival(partition, id, partition.wormhole ? 1 : partition.packets[event.value].flits);
            partition.packets.push(partition.channel(id).packets, event.value);
            packet_joined(partition, id);
            break;
        case Event::Kind::body:
            charge_arrival(partition, id, 1);
            if (const Channel& channel = partition.channel(id);
                channel.present == 1 && channel.stage == Stage::sending) {
                offer_to_link(partition, id);
            }
            break;
        case Event::Kind::credit:
            take_credit(partition, id, event.value);
            break;
        case Event::Kind::front:
            request_channel(partition, id);
            break;
        case Event::Kind::allocated:
            partition.channel(id).stage = Stage::sending;
            offer_to_link(partition, id);
            break;
        case Event::Kind::channel_free:
            partition.lane(partition.lane_of(id)).waking = false;
            partition.stir_lane(partition.lane_of(id));
            break;
        case Event::Kind::retry:
            partition.stir_input(id.link());
            break;
        case Event::Kind::delivery: {
            const NodeId node = partition.packets[event.value].destination;
            const std::uint32_t virtual_network = partition.lane_of(id).index();
            partition.packets.push(partition.buffers(node, virtual_network).input, event.value);
            partition.state.nodes[node].arrived |= ChannelMask{1} << virtual_network;
            partition.stir_node(node);
            break;
        }
        case Event::Kind::input_room: {
            const LaneId lane = partition.lane_of(id);
            partition.lane(lane).room += event.value;
            if (partition.lane(lane).starved) partition.stir_lane(lane);
            break;
        }
        case Event::Kind::output_room:
        case Event::Kind::timer: {
            const NodeId node = id.link() - partition.network.links;
            NodeBuffers& buffers = partition.buffers(node, id.index());
            if (event.kind == Event::Kind::output_room)
                buffers.output_room += std::exchange(buffers.leaving, 0);
            partition.state.nodes[node].may_send = true;
            partition.stir_node(node);
            break;
        }
    }
}

[[gnu::always_inline]] inline void foresee(Partition& partition, const Event& event) {
    if (event.kind == Event::Kind::credit) {
        __builtin_prefetch(&partition.gate(event.channel));
    } else {
        __builtin_prefetch(&partition.channel(event.channel));
        __builtin_prefetch(&partition.state.inputs[event.channel.link()]);
        if (event.kind == Event::Kind::head) __builtin_prefetch(&partition.packets[event.value]);
    }
}

}  // namespace

Partition::Partition(const Network& wiring, FabricState& shared, PartitionId which, NodeStack& above,
                     Random seed, std::size_t most_packets)
    : network(wiring),
      state(shared),
      stack(above),
      number(which),
      wormhole(wiring.wormhole),
      mixed_speeds(wiring.flit_times.size() > 1),
      random(seed),
      calendar(wiring.flit_times.front()),
      packets(most_packets),
      departures(wiring.types.size()) {
    for (NodeId node = 0; node < network.nodes; ++node) {
        if (state.owner[network.switches + node] != number) continue;
        calendar.schedule(Time{}, {{network.output_buffers_of(node), 0}, 0, Event::Kind::timer});
    }
}

std::int64_t Partition::run_until(Time end) {
    const std::int64_t before = counts.events;
    while (calendar.next() < end) {
        now = calendar.next();
        calendar.take([this](const Event& event) { apply(*this, event); },
                      [this](const Event& event) { foresee(*this, event); });
        if (!stirred_nodes.empty()) serve_nodes(*this);
        if (!stirred_switches.empty()) award_open_choices(*this);
        if (!stirred_lanes.empty()) award_channels(*this);
        if (!stirred_inputs.empty()) award_links(*this);
    }
    return counts.events - before;
}

void Partition::mail_out(PartitionId to, Time at, Event event) {
    outbox.push_back({event.carries_packet() ? packets[event.value] : Packet{}, at, event, to});
    if (event.carries_packet()) packets.remove(event.value);
}

void Partition::receive(const Mail& mail) {
    ensure(mail.at > now, "no partition runs ahead of its mail");
    Event event = mail.event;
    if (event.carries_packet()) event.value = packets.add(mail.packet);
    calendar.schedule(mail.at, event);
}

}  // namespace weir
