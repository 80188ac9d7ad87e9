#include <utility>

#include "sim/fabric/foresee.hpp"
#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"
#include "sim/fabric/route.hpp"

namespace weir {
namespace {

/// More events of one kind than this at an instant let its phases fetch ahead for themselves.
constexpr std::size_t crowd = 4;

[[gnu::always_inline]] inline void count_departures(Partition& partition, Line<Event>& departures) {
    while (departures.earliest() <= partition.now) {
        const std::span<const Event> pending = departures.pending();
        const std::size_t due = departures.take_run();
        for (std::size_t at = 0; at < due; ++at) {
            if (partition.is_large && at + foresight < pending.size()) {
                prefetch(partition.state.inputs[pending[at + foresight].channel.link()]);
            }
            partition.state.inputs[pending[at].channel.link()].held -= pending[at].value;
        }
    }
}

/// For a network whose links differ.
void prepare_arrival(Partition& partition, ChannelId id, Flits flits) {
    const LinkTiming& type = partition.timing(partition.state.inputs[id.link()]);
    count_departures(partition, partition.departures[type.pipeline]);
    if (partition.mixed_speeds && !type.store_and_forward) {
        partition.state.arriving[id.link()] = {partition.now + type.flit_time * flits, id};
    }
}

[[gnu::always_inline]] inline Channel& charge_arrival(Partition& partition, ChannelId id, Flits flits) {
    if (partition.ports_differ) prepare_arrival(partition, id, flits);
    Input& input = partition.state.inputs[id.link()];
    input.held += flits;
    input.peak = std::max(input.peak, input.held);
    Channel& channel = partition.channel(id);
    channel.present += flits;
    return channel;
}

void deliver(Partition& partition, ChannelId id, PacketId packet) {
    const NodeId node = partition.packets[packet].destination;
    const std::uint32_t virtual_network = partition.lane_of(id).index();
    partition.packets.push(partition.buffers(node, virtual_network).input, packet);
    partition.state.nodes[node].arrived |= ChannelMask{1} << virtual_network;
    partition.stir_node(node);
    if (partition.is_large) partition.stack.foresee_take(partition.packets[packet]);
}

[[gnu::always_inline]] inline void apply(Partition& partition, EventKind kind, Event event) {
    const ChannelId id = event.channel;
    switch (kind) {
        case EventKind::credit:
            take_credit(partition, id, event.value);
            break;
        case EventKind::body:
            body_joined(partition, id, charge_arrival(partition, id, 1));
            break;
        case EventKind::head: {
            Channel& channel =
                charge_arrival(partition, id, partition.wormhole ? 1 : partition.packets[event.value].flits);
            partition.packets.push(channel.packets, event.value);
            packet_joined(partition, id, channel);
            break;
        }
        case EventKind::front:
            request_channel(partition, id, partition.channel(id));
            break;
        case EventKind::allocated:
            offer_to_link(partition, id, partition.channel(id));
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
            if (kind == EventKind::output_room) {
                buffers.output_room += std::exchange(buffers.leaving, 0);
                ++buffers.departed;
            }
            partition.state.nodes[node].may_send = true;
            partition.stir_node(node);
            break;
        }
    }
}

/// No event schedules one of its own kind, so the line stays put meanwhile.
template <EventKind kind, bool looks_ahead>
[[gnu::always_inline]] inline void apply_line(Partition& partition) {
    const std::span<const Event> pending = partition.agenda.line(kind).pending();
    const std::size_t due = partition.agenda.line(kind).take_run();
    partition.counts.events += static_cast<std::int64_t>(due);
    if (kind == EventKind::head || kind == EventKind::body)
        count_departures(partition, partition.departures.front());
    for (std::size_t at = 0; at < due; ++at) {
        if (looks_ahead && at + foresight < pending.size()) {
            foresee(partition, kind, pending[at + foresight]);
            if (due <= crowd) foresee_sequel(partition, kind, pending[at + foresight / 2]);
        }
        apply(partition, kind, pending[at]);
    }
}

template <bool looks_ahead, std::size_t... kinds>
void apply_lines(Partition& partition, std::index_sequence<kinds...> /*every_line*/) {
    const auto is_due = [&](EventKind kind) {
        return partition.agenda.line(kind).earliest() == partition.now;
    };
    ((is_due(EventKind{kinds}) ? apply_line<EventKind{kinds}, looks_ahead>(partition) : void()), ...);
}

[[gnu::noinline]] void apply_strays(Partition& partition) {
    partition.agenda.strays().take(
        [&](const auto& stray) {
            ++partition.counts.events;
            if (stray.kind == EventKind::head || stray.kind == EventKind::body) {
                count_departures(partition, partition.departures.front());
            }
            apply(partition, stray.kind, stray.event);
        },
        [&](const auto& stray) {
            if (partition.is_large) foresee(partition, stray.kind, stray.event);
        },
        [&](const auto& stray) {
            if (partition.is_large) foresee_sequel(partition, stray.kind, stray.event);
        });
}

/// A credit that has an instant to itself and wakes nobody needs none of the phases.
[[gnu::always_inline]] inline void take_quiet_credits(Partition& partition, Time end) {
    Line<Event>& credits = partition.agenda.line(EventKind::credit);
    while (credits.earliest() < end && credits.starts_with_lone_event()) {
        const std::span<const Event> pending = credits.pending();
        Gate& gate = partition.gate(pending.front().channel);
        if (gate.awaited) return;
        if (partition.is_large && foresight < pending.size())
            prefetch(partition.gate(pending[foresight].channel));
        gate.credits += pending.front().value;
        partition.now = credits.earliest();
        credits.take_run();
        ++partition.counts.events;
    }
}

}  // namespace

bool apply_next_events(Partition& partition, Time end) {
    static_assert(EventKind::credit == EventKind{0});
    const Time next_but_credits = std::min(partition.agenda.next_but_first_line(), partition.alarms.next());
    take_quiet_credits(partition, std::min(next_but_credits, end));
    const Time next = std::min(next_but_credits, partition.agenda.line(EventKind::credit).earliest());
    if (next >= end) return false;
    partition.now = next;

    constexpr auto every_line = std::make_index_sequence<regular_event_kinds>{};
    if (partition.is_large) {
        apply_lines<true>(partition, every_line);
    } else {
        apply_lines<false>(partition, every_line);
    }
    if (partition.agenda.strays().next() == partition.now) apply_strays(partition);
    return true;
}

}  // namespace weir
