#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/fabric/districts.hpp"
#include "sim/fabric/network.hpp"
#include "sim/fabric/packet.hpp"

// Everything that changes while the fabric runs, in flat arrays. A link's Output, Gates and Lanes belong to
// its sender, and its Input and Channels to its receiver. The two ends learn of each other only through
// events.
namespace weir {

/// A count that fits in a byte. A store to a std::uint8_t might change anything, so after one the compiler
/// would load every pointer again.
using Small = char8_t;

using PartitionId = std::uint16_t;

/// `mask` is not zero.
inline std::uint32_t lowest_bit(std::uint64_t mask) {
    return static_cast<std::uint32_t>(__builtin_ctzll(mask));
}

/// The first of `mask` after `last`, going round.
inline std::uint32_t next_in_turn(ChannelMask mask, std::uint32_t last) {
    return (last + 1 + lowest_bit(std::rotr(mask, static_cast<int>(last) + 1))) % 64;
}

/// How far the packet at the front of a channel has come.
enum class Stage : std::uint8_t {
    empty,
    advancing,   ///< The tail before it is still leaving
    queued,      ///< For a channel of one lane
    choosing,    ///< Among several lanes
    allocating,  ///< It has won a channel, and sits out the allocation delay
    sending,
    stalled,   ///< It would be sending, but has no room downstream
    stranded,  ///< It has no route
};

/// What a unit is and where it goes, as a sum of flags. Units are moved sort by sort, so that each loop takes
/// one path.
using Sort = Small;
namespace sorts {
inline constexpr Sort head = 1;
inline constexpr Sort tail = 2;
inline constexpr Sort from_node = 4;
inline constexpr Sort to_node = 8;
inline constexpr Sort count = 12;  ///< No link joins two nodes
}  // namespace sorts

struct Gate;

/// A virtual channel's buffer.
struct alignas(32) Channel {
    PacketQueue packets;   ///< Those whose heads are here
    Gate* gate = nullptr;  ///< Of `output`, once it is won
    Flits present = 0;
    Flits remaining = 0;     ///< Of the front packet, here or still to come
    ChannelId output{0, 0};  ///< While queued, the lane
    Stage stage = Stage::empty;
    Sort next_unit = 0;
    Small missed_turns = 0;

    [[nodiscard]] bool head_is_here() const { return (next_unit & sorts::head) != 0; }
    [[nodiscard]] bool holds_output() const {
        return stage == Stage::allocating || stage == Stage::sending || stage == Stage::stalled;
    }
    [[nodiscard]] LaneId awaited_lane() const { return {output.link(), output.index()}; }
};

/// The sender's view of a channel.
struct Gate {
    Flits credits = 0;
    ChannelId holder;
    bool starved = false;  ///< Somebody has a unit for it, and waits for its credits
    bool awaited = false;  ///< That, or its holder has stalled
};

struct alignas(32) Input {
    Time busy_until{};
    ChannelMask ready = 0;  ///< Channels that have an output channel, a unit to send and room for it
    Flits held = 0;
    Flits peak = 0;
    std::uint32_t timing = 0;
    Small last_sent = 63;
    bool stirred = false;
    bool has_overdue = false;  ///< One of its channels may have missed too many turns
};

/// An input's latest unit, and when it is wholly here.
struct Arriving {
    Time until{};
    ChannelId channel;
};

struct alignas(32) Output {
    static constexpr Small nothing = 64;
    static constexpr std::uint32_t no_bid = ~0U;

    Time busy_until{};
    Time busy{};
    std::uint32_t best_bid = no_bid;  ///< Its input's place in turn
    LinkId last_winner = ~0U;
    std::uint32_t timing = 0;
    Small holders = 0;
    Small starved_channels = 0;
    Small leaving = nothing;  ///< The channel whose tail is on its way out until `busy_until`
    bool to_node = false;
};

/// Time in which a link is idle although a packet waits for room beyond it.
struct Blocking {
    Time total{};
    Time since{};
};

/// The packets that wait for one of a lane's channels, and whose turn it is.
struct alignas(32) Lane {
    ChannelMask unheld = 0;
    std::uint32_t round = 0;
    ChannelId first;  ///< The root of a heap of Tickets
    ChannelId last_winner;
    Flits room = ~Flits{0};  ///< Limited only on a link to a node, whose channels share one buffer
    Small last_channel = 63;
    bool ranked = false;  ///< A lone waiter needs no Ticket
    bool stirred = false;
    bool waking = false;
    bool starved = false;
    bool watched = false;     ///< By a packet that is choosing
    bool claimed = false;     ///< By an earlier chooser, while its switch's are looked at
    bool needs_room = false;  ///< A channel is won only by a packet that fits in it
};

/// A waiting channel's place in its lane's queue.
struct Ticket {
    std::int64_t precedence = 0;
    std::uint32_t round = 0;
    ChannelId child;
    ChannelId sibling;
};

struct Chooser {
    std::int64_t precedence = 0;
    Time since{};
    ChannelId channel;
    bool has_claims = true;  ///< On some lane, or it has not been looked at yet
    auto operator<=>(const Chooser&) const = default;
};

struct NodeState {
    Time drain_until{};
    Small last_drained = 63;
    bool draining = false;
    bool stirred = false;
    bool may_send = false;
    bool awaits_departure =
        false;                ///< The layer above has been told that something does not fit, or has not left
    ChannelMask arrived = 0;  ///< Virtual networks with a packet in their input buffer
};

/// A channel's room, where credits alone do not say. Under credits it is the sender's, and otherwise all but
/// `is_paused` is the receiver's.
struct Occupancy {
    Flits held = 0;
    Flits pooled = 0;  ///< What it has drawn from its port's pool
    bool has_sent_pause = false;
    bool is_paused = false;
};

/// It has the same owner as its channels' accounts.
struct SharedPool {
    Flits used = 0;
    Small last_lent = 63;
    bool stirred = false;
};

/// The sender keeps marks and pauses, and the receiver losses.
struct IncidentLog {
    Incidents so_far;
    Time paused_since{};
    std::uint32_t paused_channels = 0;
};

/// A node's two FIFOs for one virtual network. The output buffer's packets are in a Channel.
struct NodeBuffers {
    PacketQueue input;
    Flits input_held = 0;
    Flits output_room = 0;
    Flits leaving = 0;         ///< The size of the packet that is on its way out
    std::uint32_t pushed = 0;  ///< These two count packets, and wrap
    std::uint32_t departed = 0;
    bool refused = false;  ///< The front of `input` has been drained, and the layer above left it there
};

/// The packets in one channel of an input that may cross the switch to one lane.
struct Bay {
    ChannelId from;
    LaneId lane;
    PacketQueue packets;
    std::uint32_t missed_turns = 0;
};

struct BayOutput {
    std::vector<Bay> bays;  ///< None is empty. In order of `lane`, and then of `from`
    Time crossbar_free_at{};
    Time looks_at = never;  ///< The soonest look that is scheduled
    std::int64_t waiting_flits = 0;
    ChannelMask bay_lanes = 0;
    ChannelMask queued_lanes = 0;
    Small last_granted_lane = 63;
    Small last_lane = 63;
    bool stirred = false;
};

struct BayInput {
    static constexpr std::uint32_t no_grant = ~0U;

    Time free_at{};
    LinkId last_accepted = ~0U;
    std::uint32_t best_grant = no_grant;  ///< An index into Partition::grants
};

/// Copies share the arrays. Each partition has one, which puts the arrays one load nearer.
struct FabricState {
    FabricState(const Network& network, PartitionId parts);
    /// What the constructor and the Network take together, or a little more.
    static double bytes_needed(double inputs, double channels_each, double lanes_each, bool is_plain);

    [[nodiscard]] std::size_t slot(ChannelId id) const {
        return std::size_t{id.link()} * channel_stride + id.index();
    }
    [[nodiscard]] std::size_t slot(LaneId id) const {
        return std::size_t{id.link()} * lane_stride + id.index();
    }

    [[nodiscard]] Channel& channel(ChannelId id) const { return channels_by_index[id.index()][id.link()]; }

    struct Storage;
    std::shared_ptr<Storage> storage;
    const Districts* districts;
    // Of a type that no Time or Flits can alias, for the same reason as Small.
    unsigned long long channel_stride;
    unsigned long long lane_stride;
    PartitionId partitions;
    std::span<PartitionId> owner;  ///< By vertex
    std::span<bool> is_cut;        ///< By link: its ends have different owners
    std::span<Input> inputs;
    std::span<Arriving> arriving;  ///< Empty unless link speeds differ
    std::span<Output> outputs;
    std::span<Blocking> blocking;
    std::span<Channel> channels;  ///< By index and then by link, so that a link's offset is that of its Input
    std::span<Ticket> tickets;
    std::span<Gate> gates;
    std::span<Lane> lanes;
    std::span<std::int64_t> last_precedence;  ///< By lane
    std::span<ChannelId> leaders;             ///< By lane: the chooser whose turn it is, or an overdue bay
    std::span<NodeState> nodes;
    std::span<NodeBuffers> node_buffers;
    std::span<std::vector<Chooser>> choosers;  ///< By switch

    // These are empty unless some mechanism needs them.
    std::span<Occupancy> accounts;
    std::span<SharedPool> pools;
    std::span<IncidentLog> incidents;
    /// By link and then by input: where each virtual network's last turn ended, and then where the latest
    /// began.
    std::span<std::int64_t> shares;
    std::span<BayOutput> bay_outputs;
    std::span<BayInput> bay_inputs;
    std::span<PacketQueue> input_fifos;    ///< By channel
    std::span<PacketQueue> output_queues;  ///< By lane
    std::span<Time> created;               ///< By channel: of its front packet, whose head may have gone on
    std::span<std::int64_t> best_precedence;  ///< By link, of its `best_bid`

    std::array<Channel*, 64> channels_by_index{};

private:
    void divide(const Network& network) const;
    void make_room_for_mechanisms(const Network& network);
};

}  // namespace weir
