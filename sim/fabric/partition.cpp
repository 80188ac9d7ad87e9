#include "sim/fabric/partition.hpp"

#include <algorithm>
#include <map>

#include "sim/fabric/phases.hpp"
#include "sim/fabric/route.hpp"

namespace weir {
namespace {

bool has_one_timing_for_each_end(const Network& network) {
    std::map<Role, std::uint32_t> timings;
    return std::ranges::all_of(network.types, [&](const LinkType& type) {
        const Role role = type.ends_at_switch() ? Role::between_switches : type.role;
        return timings.try_emplace(role, type.timing).first->second == type.timing;
    });
}

}  // namespace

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
      sorts_are_timed_alike(has_one_timing_for_each_end(wiring)),
      ranks(wiring.ranks()),
      ranks_links(wiring.ranks_links()),
      is_plain(wiring.mechanisms.is_plain()),
      has_plain_credits(wiring.mechanisms.counts_credits() && !wiring.mechanisms.has_pools),
      defers_arrivals(!wiring.mechanisms.counts_credits() || wiring.mechanisms.has_bays()),
      lends(wiring.mechanisms.counts_credits() && wiring.mechanisms.has_pools),
      is_large(shared.channels.size() * sizeof(Channel) > std::size_t{256} << 10U),
      is_huge(shared.channels.size() * sizeof(Channel) > std::size_t{16} << 20U),
      mechanisms(wiring.mechanisms),
      random(seed),
      agenda(wiring.flit_times.front()),
      alarms(wiring.flit_times.front()),
      packets(most_packets, mechanisms.has_transport || mechanisms.has_bays()),
      outboxes(shared.partitions),
      departures(wiring.pipelines),
      stirred_nodes(shared.nodes.size()),
      stirred_lanes(shared.lanes.size()),
      stirred_pools(shared.pools.size()),
      stirred_outputs(shared.bay_outputs.size()),
      stirred_inputs(shared.inputs.size()) {
    for (NodeId node = 0; node < network.nodes; ++node) {
        if (state.owner[network.switches + node] != number) continue;
        agenda.schedule(EventKind::timer, Time{}, {{network.output_buffers_of(node), 0}});
        if (is_reactive) alarms.schedule(Time{}, {.node = node});
    }
}

template <bool plain>
[[gnu::always_inline]] inline void Partition::run_phases() {
    if (!plain && !signals.empty()) take_signals(*this);
    if (!plain && !arrivals.empty()) admit_arrivals(*this);
    if (!plain && !relieved.empty()) end_pauses(*this);
    if (alarms.next() == now) ring_alarms(*this);
    if (!stirred_nodes.empty()) serve_nodes(*this);
    if (!weighers.empty()) choose_by_load(*this);
    if (!requests.empty()) join_queues(*this);
    if (!stirred_switches.empty()) award_open_choices(*this);
    if (!plain && mechanisms.has_bays()) fill_bays(*this);
    if (!stirred_lanes.empty()) award_channels(*this);
    if (!plain && !stirred_outputs.empty()) serve_bays(*this);
    // A worm that has sent a flit may need the pool for its next.
    do {
        if (!plain && !stirred_pools.empty()) lend_room(*this);
        if (!stirred_inputs.empty()) award_links(*this);
    } while (!plain && !stirred_pools.empty());
}

void Partition::run_until(Time end) {
    if (is_plain) {
        while (apply_next_events(*this, end)) run_phases<true>();
    } else {
        while (apply_next_events(*this, end)) run_phases<false>();
    }
}

void Partition::stir_switch(SwitchId at) { stirred_switches.push_back(at); }

void Partition::post_among_others(EventKind kind, Time at, Event event) {
    const LinkId link = event.channel.link();
    const bool goes_back = kind == EventKind::credit || kind == EventKind::signal;
    post_to(goes_back ? network.source[link] : network.target[link], kind, at, event);
}

std::size_t Partition::mail_cut_drafts(EventKind kind, Time at, std::size_t count) {
    Event* const drafts = agenda.drafts(kind, count);
    std::size_t kept = 0;
    for (const Event event : std::span{drafts, count}) {
        const bool is_cut = state.is_cut[event.channel.link()];
        drafts[kept] = event;
        kept += is_cut ? 0 : 1;
        if (is_cut) post_among_others(kind, at, event);
    }
    return kept;
}

void Partition::post_to(std::uint32_t vertex, EventKind kind, Time at, Event event) {
    if (state.owner[vertex] == number) {
        agenda.schedule(kind, at, event);
        return;
    }
    Mailbag& bag = outboxes[state.owner[vertex]];
    bag.mail.push_back({at, event, kind});
    if (!carries_packet(kind)) return;
    bag.packets.push_back(packets[event.value]);
    if (packets.has_labels()) bag.labels.push_back(packets.label(event.value));
    packets.remove(event.value);
}

void Partition::receive(Mailbag& bag) {
    std::size_t carried = 0;
    for (Mailbag::Mail mail : bag.mail) {
        ensure(mail.at > now, "no partition runs ahead of its mail");
        if (carries_packet(mail.kind)) {
            mail.event.value = packets.add(bag.packets[carried]);
            if (packets.has_labels()) packets.label(mail.event.value) = bag.labels[carried];
            ++carried;
        }
        agenda.schedule(mail.kind, mail.at, mail.event);
    }
    bag.mail.clear();
    bag.packets.clear();
    bag.labels.clear();
}

}  // namespace weir
