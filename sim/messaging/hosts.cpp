#include "sim/messaging/hosts.hpp"

#include <algorithm>
#include <utility>

#include "sim/kernel/foresight.hpp"

namespace weir {

Hosts::Hosts(Streams& streams, const Network& network)
    : streams_(streams),
      network_(network),
      streams_a_node_(streams.all.size() / network.nodes),
      tallies_(streams.workloads.size()) {
    receipts_.reserve(streams.all.size());
    for (const Stream& stream : streams.all) receipts_.push_back({.workload = stream.workload});
}

void Hosts::open_window(Time start, Time end) {
    window_start_ = start;
    window_end_ = end;
    tallies_.assign(tallies_.size(), {});
}

void Hosts::fill(NodeId node, Time now, OutputBuffers& buffers) {
    for (std::uint32_t index = 0; index < streams_.virtual_networks; ++index) {
        Streams::Group& group = streams_.groups[std::size_t{node} * streams_.virtual_networks + index];
        fill_buffer(group, index, now, buffers);
    }
}

void Hosts::foresee_fill(NodeId node, Notice notice) const {
    const Streams::Group& group = streams_.groups[std::size_t{node} * streams_.virtual_networks];
    if (notice == Notice::early) {
        prefetch(group);
        // Right if every node has as many streams, and it does not wait for the group to arrive.
        const std::size_t likely = node * streams_a_node_;
        if (likely < streams_.all.size()) prefetch(streams_.all[likely]);
    } else if (group.count > 0) {
        prefetch_two_lines(*streams_.all[group.first].source);
    }
}

void Hosts::foresee_take(const Packet& packet) const { prefetch(receipts_[packet.stream]); }

/// Workloads take turns, a packet at a time. A packet that does not fit keeps its turn.
void Hosts::fill_buffer(Streams::Group& group, std::uint32_t virtual_network, Time now,
                        OutputBuffers& buffers) {
    Time wake = never;
    for (std::uint32_t idle = 0, turn = group.turn; idle < group.count;) {
        const std::uint32_t index = group.first + turn;
        Stream& stream = streams_.all[index];
        turn = turn + 1 == group.count ? 0 : turn + 1;
        if (stream.message.due > now) {
            wake = std::min(wake, stream.message.due);
            ++idle;
            continue;
        }
        const Packet packet = next_packet(index);
        if (packet.flits > buffers.room(virtual_network)) {
            group.turn = index - group.first;
            return;
        }
        buffers.push(virtual_network, packet);
        advance(stream, packet, now);
        group.turn = turn;
        idle = 0;
    }
    if (wake != never && wake != std::exchange(group.wake_at, wake)) buffers.wake_at(wake);
}

Packet Hosts::next_packet(std::uint32_t index) const {
    const Stream& stream = streams_.all[index];
    const PacketFormat& format = streams_.format;
    const Bytes rest{stream.message.size.count - stream.packets_sent * format.payload.count};
    const Bytes carried = std::min(rest, format.payload);
    return {.created = stream.message.due,
            .destination = stream.message.to,
            .flits = static_cast<Flits>(format.packet_flits(carried)),
            .position = static_cast<std::uint16_t>(stream.packets_sent),
            .stream = index,
            .message = stream.serial,
            .message_packets = static_cast<std::uint32_t>(format.packets_in(stream.message.size)),
            .payload = static_cast<std::uint32_t>(carried.count)};
}

void Hosts::advance(Stream& stream, const Packet& sent, Time now) {
    const bool finite = !streams_.workloads[stream.workload].open_loop;
    if (stream.packets_sent++ == 0) {
        ensure(sent.destination < network_.nodes, "a workload sends only to nodes that exist");
        stream.flits_begun +=
            sent.message_packets == 1 ? sent.flits : streams_.format.message_flits(stream.message.size);
        if (sent.created >= window_start_ && sent.created < window_end_) ++tallies_[stream.workload].begun;
        if (finite) ++finite_.messages_under_way;
    }
    if (stream.packets_sent < sent.message_packets) return;
    stream.packets_sent = 0;
    ++stream.serial;
    stream.message = stream.source->next(now);
    if (finite && stream.message.due == never) ++finite_.streams_ended;
}

bool Hosts::take(NodeId node, Time now, const Packet& packet) {
    Receipts& receipts = receipts_[packet.stream];
    const std::optional<OpenLoop>& demand = streams_.workloads[receipts.workload].open_loop;
    const bool cold = demand && demand->hot_spot && demand->hot_spot->node != node;
    receipts.flits += packet.flits;
    receipts.payload += packet.payload;
    if (cold) receipts.cold_flits += packet.flits;
    if (!demand) ++finite_.packets_delivered;

    Journey journey{packet.created, packet.injected, now, packet.wire, packet.hops};
    if (packet.message_packets > 1) {
        const auto found = partials_.try_emplace(std::uint64_t{packet.stream} << 32U | packet.message).first;
        Partial& partial = found->second;
        // On an idle network the other packets follow the first at the pace of the slowest link.
        partial.flits += packet.flits;
        if (packet.injected < partial.journey.injected) {
            partial.journey = journey;
            partial.first_flits = packet.flits;
            partial.slowest_flit = network_.flit_times[packet.slowest];
        }
        if (++partial.packets < packet.message_packets) return true;
        journey = partial.journey;
        journey.delivered = now;
        journey.wire += rounded_time(in_picoseconds(partial.slowest_flit) *
                                     static_cast<double>(partial.flits - partial.first_flits));
        partials_.erase(found);
    }
    if (!demand) --finite_.messages_under_way;
    record(receipts.workload, journey, cold);
    return true;
}

void Hosts::record(std::uint32_t workload, Journey journey, bool cold) {
    // Later packets may have found a faster way than the first did.
    journey.wire = std::min(journey.wire, journey.delivered - journey.injected);
    Tally& tally = tallies_[workload];
    tally.last_delivery = journey.delivered;
    if (journey.delivered < window_end_) {
        (journey.created < window_start_ ? tally.entering : tally.inside).add(journey);
        if (cold) tally.cold.add(journey);
    } else if (journey.created >= window_start_ && journey.created < window_end_) {
        tally.leaving.add(journey);
    }
}

}  // namespace weir
