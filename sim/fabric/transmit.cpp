#include <algorithm>
#include <utility>

#include "sim/fabric/gate.hpp"
#include "sim/fabric/phases.hpp"

namespace weir {
namespace {

/// Moves one unit from an input channel onto the link that it has won.
template <std::size_t sort>
class Transmission {
public:
    Transmission(Partition& partition, Move move)
        : partition_(partition),
          now_(partition.now),
          from_(move.from),
          to_(move.to),
          channel_(partition.channel(from_)),
          gate_(partition.gate(to_)),
          input_(partition.state.inputs[from_.link()]),
          output_(partition.state.outputs[to_.link()]),
          in_(partition.type(input_)),
          out_(partition.type(output_)),
          flits_(is_head && is_tail ? channel_.remaining : 1),
          duration_(out_.flit_time * flits_),
          // An input is read at its own link's speed even for a slower output, or a fast trunk could never be filled.
          input_free_(now_ + std::min(in_.flit_time, out_.flit_time) * flits_) {}

    [[gnu::always_inline]] void run() {
        occupy_ports();
        channel_.present -= flits_;
        channel_.remaining -= flits_;
        if (is_head) stamp(partition_.packets[channel_.packets.front]);
        free_room();
        if (!to_node) {
            send_to_switch();
        } else if (is_tail) {
            send_to_node();
        }
        if (is_tail) release();
        const bool goes_on = !is_tail && can_send(channel_.present > 0, partition_, channel_, gate_);
        input_.ready &= ~select(goes_on, ChannelMask{0}, from_.bit());
        wake_input_if(input_.ready != 0, partition_, EventKind::input_free, from_.link(), input_free_);
    }

private:
    static constexpr bool is_head = (sort & Move::head) != 0;
    static constexpr bool is_tail = (sort & Move::tail) != 0;
    static constexpr bool from_node = (sort & Move::from_node) != 0;
    static constexpr bool to_node = (sort & Move::to_node) != 0;

    [[gnu::always_inline]] void occupy_ports() {
        if (output_.starved_channels != 0) [[unlikely]] {
            settle_blocking(partition_, to_.link());
        }
        output_.busy_until = now_ + duration_;
        output_.busy += duration_;
        output_.last_winner = from_.link();
        output_.leaving = static_cast<std::uint8_t>(is_tail ? to_.index() : Output::nothing);
        input_.busy_until = input_free_;
        input_.last_sent = static_cast<std::uint8_t>(from_.index());
        channel_.head_is_here = false;
        channel_.missed_turns = 0;
    }

    [[gnu::always_inline]] void stamp(Packet& packet) {
        packet.wire += out_.latency + out_.switch_latency + in_.allocation_delay;
        if (out_.store_and_forward) packet.wire += duration_;
        if (partition_.mixed_speeds) {
            packet.slowest = std::max(packet.slowest, out_.speed);
            const Time held_back = (in_.flit_time - out_.flit_time) * flits_ - in_.allocation_delay;
            if (!in_.store_and_forward) packet.wire += std::max(held_back, Time{});
        }
        if (from_node) {
            packet.injected = now_;
            partition_.buffers(from_.link() - partition_.network.links, from_.index()).leaving = packet.flits;
            ++partition_.counts.injected;
        } else {
            ++packet.hops;
            ++partition_.counts.packet_hops;
        }
    }

    [[gnu::always_inline]] void free_room() {
        if (!from_node) {
            const Time last_flit_starts = now_ + duration_ - out_.flit_time;
            partition_.post(EventKind::credit, last_flit_starts + in_.credit_time, {from_, flits_});
            partition_.departures[in_.pipeline].push({now_ + in_.switch_latency, from_.link(), flits_});
            partition_.counts.flit_hops += flits_;
        } else if (is_tail) {
            // The whole packet's room comes back with its tail, which spares an event for each flit.
            partition_.agenda.schedule(EventKind::output_room, input_free_, {from_});
        }
    }

    [[gnu::always_inline]] void send_to_switch() {
        gate_.credits -= flits_;
        const Time ready = now_ + (out_.store_and_forward ? duration_ : Time{}) + out_.latency + out_.switch_latency;
        if (is_head) {
            partition_.post(EventKind::head, ready, {to_, partition_.packets.pop(channel_.packets)});
        } else {
            partition_.post(EventKind::body, ready, {to_});
        }
    }

    /// A node has no use for part of a packet, so only the tail makes an event.
    [[gnu::always_inline]] void send_to_node() {
        const PacketId id = partition_.packets.pop(channel_.packets);
        Packet& packet = partition_.packets[id];
        ensure(partition_.network.link_to[packet.destination] == to_.link(),
               "a routing leaves the network only at the destination");
        packet.wire += duration_ + partition_.network.flit_times[packet.slowest] * (packet.flits - flits_);
        partition_.agenda.schedule(EventKind::delivery, now_ + duration_ + out_.latency, {to_, id});
    }

    [[gnu::always_inline]] void release() {
        gate_.holder = {};
        --output_.holders;
        Lane& lane = partition_.lane(partition_.lane_of(to_));
        lane.unheld |= to_.bit();
        if (lane.first.exists() || lane.watched) wake_when_free(partition_, lane, to_);
        const bool has_more = !channel_.packets.empty();
        channel_.stage = static_cast<Stage>(has_more);
        static_assert(static_cast<Stage>(false) == Stage::empty && static_cast<Stage>(true) == Stage::advancing);
        partition_.agenda.schedule_if(has_more, EventKind::front, input_free_, {from_});
    }

    Partition& partition_;
    Time now_;
    ChannelId from_;
    ChannelId to_;
    Channel& channel_;
    Gate& gate_;
    Input& input_;
    Output& output_;
    const LinkType& in_;
    const LinkType& out_;
    Flits flits_;
    Time duration_;
    Time input_free_;
};

template <std::size_t sort>
void transmit_sort(Partition& partition) {
    const std::span<const Move> moves = partition.moves[sort].take_all();
    for (const Move move : moves) Transmission<sort>{partition, move}.run();
}

template <std::size_t... sorts>
constexpr auto transmitters(std::index_sequence<sorts...> /*every_sort*/) {
    return std::array{&transmit_sort<sorts>...};
}

}  // namespace

void transmit(Partition& partition, std::uint64_t sorts) {
    static constexpr auto by_sort = transmitters(std::make_index_sequence<Move::sorts>{});
    for (; sorts != 0; sorts &= sorts - 1) by_sort[lowest_bit(sorts)](partition);
}

}  // namespace weir
