#pragma once

#include <algorithm>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {

/// Moves one unit from an input channel onto the link that it has won.
class Transmission {
public:
    Transmission(Partition& partition, ChannelId from)
        : partition_(partition),
          now_(partition.now),
          from_(from),
          channel_(partition.channel(from)),
          to_(channel_.output),
          input_(partition.state.inputs[from.link()]),
          output_(partition.state.outputs[to_.link()]),
          in_(*input_.type),
          out_(*output_.type),
          flits_(partition.unit(channel_)),
          duration_(out_.flit_time * flits_) {}

    [[gnu::always_inline]] void run() {
        occupy_ports();
        channel_.present -= flits_;
        channel_.remaining -= flits_;
        const bool is_head = std::exchange(channel_.head_is_here, false);
        if (is_head) stamp(partition_.packets[channel_.packets.front]);
        free_room();
        if (out_.role != Role::to_node) {
            send_to_switch(is_head);
        } else if (channel_.remaining == 0) {
            send_to_node();
        }
        if (channel_.remaining == 0) release();
        if (channel_.remaining == 0 || !can_send(partition_, channel_)) input_.ready &= ~from_.bit();
    }

private:
    void occupy_ports() {
        if (output_.starved != 0) [[unlikely]]
            settle_blocking(partition_, to_.link());
        output_.busy_until = now_ + duration_;
        output_.busy += duration_;
        output_.last_winner = from_.link();
        output_.leaving = 0;
        // An input is read at its own link's speed even for a slower output, or a fast trunk could never be
        // filled.
        input_.busy_until = now_ + std::min(in_.flit_time, out_.flit_time) * flits_;
        input_.last_sent = static_cast<std::uint8_t>(from_.index());
        channel_.missed_turns = 0;
    }

    void stamp(Packet& packet) {
        packet.wire += out_.latency + out_.switch_latency + in_.allocation_delay;
        if (out_.store_and_forward) packet.wire += duration_;
        if (partition_.mixed_speeds) {
            packet.slowest = std::max(packet.slowest, out_.speed);
            const Time held_back = (in_.flit_time - out_.flit_time) * flits_ - in_.allocation_delay;
            if (!in_.store_and_forward) packet.wire += std::max(held_back, Time{});
        }
        if (in_.role == Role::output_buffers) {
            packet.injected = now_;
            partition_.buffers(from_.link() - partition_.network.links, from_.index()).leaving = packet.flits;
            ++partition_.counts.injected;
        } else {
            ++packet.hops;
            ++partition_.counts.packet_hops;
        }
    }

    void free_room() {
        if (in_.role != Role::output_buffers) {
            const Time last_flit_starts = output_.busy_until - out_.flit_time;
            partition_.post(input_.sender, last_flit_starts + in_.credit_time,
                            {from_, flits_, Event::Kind::credit});
            partition_.departures[input_.type_index].push_back(
                {now_ + in_.switch_latency, from_.link(), flits_});
            partition_.counts.flit_hops += flits_;
        } else if (channel_.remaining == 0) {
            // The whole packet's room comes back with its tail, which spares an event for each flit.
            partition_.calendar.schedule(input_.busy_until, {from_, 0, Event::Kind::output_room});
        }
    }

    void send_to_switch(bool is_head) {
        partition_.gate(to_).credits -= flits_;
        const Time ready =
            (out_.store_and_forward ? output_.busy_until : now_) + out_.latency + out_.switch_latency;
        const PacketId packet = is_head ? partition_.packets.pop(channel_.packets) : no_packet;
        partition_.post(output_.receiver, ready,
                        {to_, packet, is_head ? Event::Kind::head : Event::Kind::body});
    }

    /// A node has no use for part of a packet, so only the tail makes an event.
    void send_to_node() {
        const PacketId id = partition_.packets.pop(channel_.packets);
        Packet& packet = partition_.packets[id];
        ensure(partition_.network.link_to[packet.destination] == to_.link(),
               "a routing leaves the network only at the destination");
        packet.wire += duration_ + partition_.network.flit_times[packet.slowest] * (packet.flits - flits_);
        partition_.calendar.schedule(output_.busy_until + out_.latency, {to_, id, Event::Kind::delivery});
    }

    void release() {
        partition_.gate(to_).holder = {};
        output_.held &= ~to_.bit();
        output_.leaving = to_.bit();
        Lane& lane = partition_.lane({to_.link(), out_.lane_of_channel[to_.index()]});
        if (lane.first.exists() || lane.watched) wake_when_free(partition_, lane, to_);
        channel_.stage = channel_.packets.empty() ? Stage::empty : Stage::advancing;
        if (channel_.stage == Stage::advancing) {
            partition_.calendar.schedule(input_.busy_until, {from_, 0, Event::Kind::front});
        }
    }

    Partition& partition_;
    Time now_;
    ChannelId from_;
    Channel& channel_;
    ChannelId to_;
    Input& input_;
    Output& output_;
    const LinkType& in_;
    const LinkType& out_;
    Flits flits_;
    Time duration_;
};

}  // namespace weir
