#include "sim/fabric/partition.hpp"

#include "sim/fabric/phases.hpp"
#include "sim/fabric/route.hpp"

namespace weir {

Partition::Partition(const Network& wiring, const FabricState& shared, PartitionId which, NodeStack& above,
                     Random seed, std::size_t most_packets)
    : network(wiring),
      state(shared),
      stack(above),
      timings(wiring.timings.data()),
      number(which),
      is_alone(shared.partitions == 1),
      is_reactive(above.is_reactive()),
      wormhole(wiring.wormhole),
      mixed_speeds(wiring.flit_times.size() > 1),
      ports_differ(mixed_speeds || wiring.pipelines > 1),
      ranks(std::ranges::any_of(wiring.types, &LinkType::ranks)),
      is_large(shared.channels.size() * sizeof(Channel) > std::size_t{256} << 10U),
      random(seed),
      agenda(wiring.flit_times.front()),
      alarms(wiring.flit_times.front()),
      packets(most_packets),
      departures(wiring.pipelines) {
    for (NodeId node = 0; node < network.nodes; ++node) {
        if (state.owner[network.switches + node] != number) continue;
        agenda.schedule(EventKind::timer, Time{}, {{network.output_buffers_of(node), 0}});
        if (is_reactive) alarms.schedule(Time{}, {.node = node});
    }
}

std::int64_t Partition::run_until(Time end) {
    const std::int64_t before = counts.events;
    while (apply_next_events(*this, end)) {
        if (alarms.next() == now) ring_alarms(*this);
        if (!stirred_nodes.empty()) serve_nodes(*this);
        if (!weighers.empty()) choose_by_load(*this);
        if (!requests.empty()) join_queues(*this);
        if (!stirred_switches.empty()) award_open_choices(*this);
        if (!stirred_lanes.empty()) award_channels(*this);
        if (!stirred_inputs.empty()) award_links(*this);
    }
    return counts.events - before;
}

void Partition::post_among_others(EventKind kind, Time at, Event event) {
    const LinkId link = event.channel.link();
    const PartitionId to =
        state.owner[kind == EventKind::credit ? network.source[link] : network.target[link]];
    if (to == number) {
        agenda.schedule(kind, at, event);
        return;
    }
    outbox.push_back({carries_packet(kind) ? packets[event.value] : Packet{}, at, event, kind, to});
    if (carries_packet(kind)) packets.remove(event.value);
}

void Partition::receive(const Mail& mail) {
    ensure(mail.at > now, "no partition runs ahead of its mail");
    Event event = mail.event;
    if (carries_packet(mail.kind)) event.value = packets.add(mail.packet);
    agenda.schedule(mail.kind, mail.at, event);
}

}  // namespace weir
