#include <algorithm>

#include "sim/fabric/phases.hpp"
#include "sim/fabric/precedence.hpp"

namespace weir {
namespace {

void mark(Partition& partition, LinkId link, PacketId id) {
    const Packet& packet = partition.packets[id];
    Label& label = partition.packets.label(id);
    const Time queued = partition.now - packet.injected - packet.wire;
    const Time here = queued - std::exchange(label.queued, queued);
    const LinkType& type = partition.network.type(link);
    if (here <= Time{} || label.is_header() || label.is_marked || !type.marking) return;
    const double beyond = in_picoseconds(here) * type.bandwidth.bytes_per_second / 1e12 -
                          static_cast<double>(type.marking->from.count);
    const auto span = static_cast<double>(type.marking->to.count - type.marking->from.count);
    label.is_marked = beyond > span || (beyond > 0 && partition.dice(packet).stream(link).unit() * span <=
                                                          type.marking->chance * beyond);
    if (label.is_marked) ++partition.state.incidents[link].so_far.marked;
}

}  // namespace

void prepare_moves(Partition& partition, Sort sort, std::span<const Move> moves) {
    const Mechanisms& mechanisms = partition.mechanisms;
    const bool marks = mechanisms.marks && (sort & (sorts::head | sorts::from_node)) == sorts::head;
    const bool is_for_switch = (sort & sorts::to_node) == 0;
    for (const Move& move : moves) {
        const Channel& channel = *move.channel;
        if (marks) mark(partition, move.to.link(), channel.packets.front);
        if (mechanisms.has_weights) use_shares(partition, move, partition.unit(channel));
        if (!is_for_switch) continue;
        if (mechanisms.has_bubbles) {
            const Flits slot = partition.network.type(move.to.link()).slot;
            channel.gate->credits -= std::max(slot, channel.remaining) - channel.remaining;
        } else if (!mechanisms.counts_credits() && channel.gate->credits > plenty / 4) {
            // A gate that is open never runs out.
            channel.gate->credits = plenty;
        }
    }
}

void return_room(Partition& partition, std::span<const Move> made, Flits flits, Time freed) {
    for (const Move& move : made) {
        const LinkType& type = partition.network.type(move.from.link());
        if (!partition.mechanisms.counts_credits()) {
            // Arrivals are counted once they are through the pipeline, so the account runs as late for
            // departures.
            partition.agenda.schedule(EventKind::credit, freed + type.switch_latency, {move.from, flits});
            continue;
        }
        const Time wait = type.credit_period == Time{}
                              ? Time{}
                              : (type.credit_period - freed % type.credit_period) % type.credit_period;
        partition.post(EventKind::credit, freed + wait + type.credit_time,
                       {move.from, std::max(flits, type.slot)});
    }
}

}  // namespace weir
