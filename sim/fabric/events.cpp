#include <utility>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {
namespace {

void count_departures(Partition& partition, Fifo<Partition::Departure>& departures) {
    const std::span<const Partition::Departure> pending = departures.items();
    std::size_t counted = 0;
    for (; counted < pending.size() && pending[counted].counts_from <= partition.now; ++counted) {
        partition.state.occupancy[pending[counted].link].held -= pending[counted].flits;
    }
    departures.pop(counted);
}

[[gnu::always_inline]] inline Channel& charge_arrival(Partition& partition, ChannelId id, Flits flits) {
    const LinkType& type = partition.type(partition.state.inputs[id.link()]);
    Occupancy& occupancy = partition.state.occupancy[id.link()];
    
    Fifo<Partition::Departure>& departures = partition.departures[type.pipeline];
    if (!departures.empty() && departures.items().front().counts_from <= partition.now) count_departures(partition, departures);
    
    occupancy.held += flits;
    occupancy.peak = std::max(occupancy.peak, occupancy.held);
    if (partition.mixed_speeds && !type.store_and_forward) {
        partition.state.arriving[id.link()] = {partition.now + type.flit_time * flits, id};
    }
    Channel& channel = partition.channel(id);
    channel.present += flits;
    ensure(channel.present <= type.buffer, "no buffer holds more than its size");
    return channel;
}

void deliver(Partition& partition, ChannelId id, PacketId packet) {
    const NodeId node = partition.packets[packet].destination;
    const std::uint32_t virtual_network = partition.lane_of(id).index();
    partition.packets.push(partition.buffers(node, virtual_network).input, packet);
    partition.state.nodes[node].arrived |= ChannelMask{1} << virtual_network;
    partition.stir_node(node);
}

[[gnu::always_inline]] inline void apply(Partition& partition, EventKind kind, Event event) {
    const ChannelId id = event.channel;
    switch (kind) {
        case EventKind::credit:
            take_credit(partition, id, event.value);
            break;
        case EventKind::body: {
            const Channel& channel = charge_arrival(partition, id, 1);
            offer_to_link_if(both(channel.present == 1, channel.stage == Stage::sending), partition, id, channel);
            break;
        }
        case EventKind::head: {
            Channel& channel = charge_arrival(partition, id, partition.wormhole ? 1 : partition.packets[event.value].flits);
            partition.packets.push(channel.packets, event.value);
            packet_joined(partition, id, channel);
            break;
        }
        case EventKind::front:
            request_channel(partition, id);
            break;
        case EventKind::allocated:
            start_sending(partition, id);
            break;
        case EventKind::input_free:
        case EventKind::retry:
            partition.stir_input_if(true, id.link());
            break;
        case EventKind::channel_free:
            partition.lane(partition.lane_of(id)).waking = false;
            partition.stir_lane(partition.lane_of(id));
            break;
        case EventKind::delivery:
            deliver(partition, id, event.value);
            break;
        case EventKind::input_room: {
            const LaneId lane = partition.lane_of(id);
            partition.lane(lane).room += event.value;
            if (partition.lane(lane).starved) partition.stir_lane(lane);
            break;
        }
        case EventKind::output_room:
        case EventKind::timer: {
            const NodeId node = id.link() - partition.network.links;
            NodeBuffers& buffers = partition.buffers(node, id.index());
            if (kind == EventKind::output_room) buffers.output_room += std::exchange(buffers.leaving, 0);
            partition.state.nodes[node].may_send = true;
            partition.stir_node(node);
            break;
        }
    }
}

/// Fetches what an event names.
[[gnu::always_inline]] inline void foresee(Partition& partition, EventKind kind, Event event) {
    const ChannelId id = event.channel;
    if (carries_packet(kind)) prefetch(partition.packets[event.value]);
    if (kind == EventKind::credit) {
        prefetch(partition.gate(id));
    } else if (kind == EventKind::input_room || kind == EventKind::channel_free) {
        prefetch(partition.lane({id.link(), 0}));
    } else if (kind != EventKind::delivery) {
        prefetch(partition.state.inputs[id.link()]);
        if (kind != EventKind::input_free) prefetch(partition.channel(id));
        if (kind == EventKind::head || kind == EventKind::body) prefetch(partition.state.occupancy[id.link()]);
    }
}

/// Fetches what those things lead to.
[[gnu::always_inline]] inline void foresee_onward(Partition& partition, EventKind kind, Event event) {
    if (kind == EventKind::body || kind == EventKind::allocated) {
        prefetch(partition.gate(partition.channel(event.channel).output));
    } else if (kind == EventKind::front) {
        prefetch(partition.packets[partition.channel(event.channel).packets.front]);
    }
}

template <EventKind kind>
[[gnu::noinline]] void apply_line(Partition& partition) {
    const bool looks_ahead = partition.is_large;
    const auto apply_one = [&](auto line, std::size_t at) {
        if (looks_ahead) {
            look_ahead(line, at, [&](const auto& entry) { foresee(partition, kind, entry.event); },
                [&](const auto& entry) { foresee_onward(partition, kind, entry.event); });
        }
        apply(partition, kind, line[at].event);
    };
    partition.counts.events += static_cast<std::int64_t>(partition.agenda.take_line(kind, partition.now, apply_one));
}

template <std::size_t... kinds>
void apply_lines(Partition& partition, std::index_sequence<kinds...> /*every_line*/) {
    const Time now = partition.now;
    ((partition.agenda.is_due(EventKind{kinds}, now) ? apply_line<EventKind{kinds}>(partition) : void()), ...);
}

}  // namespace

void apply_events(Partition& partition) {
    apply_lines(partition, std::make_index_sequence<regular_event_kinds>{});
    partition.agenda.take_strays(
        partition.now,
        [&](const auto& stray) {
            ++partition.counts.events;
            apply(partition, stray.kind, stray.event);
        },
        [&](const auto& stray) {
            if (partition.is_large) foresee(partition, stray.kind, stray.event);
        });
}

}  // namespace weir
