#pragma once

#include <cstddef>
#include <cstdint>

#include "sim/fabric/state.hpp"

namespace weir {

/// Events of one instant commute: each only puts something in place, or marks it as worth a look.
enum class EventKind : std::uint8_t {
    credit,       ///< `value` flits of `channel` are free
    body,         ///< One more flit of a worm has crossed the link and the switch's pipeline into `channel`
    head,         ///< So has packet `value`
    front,        ///< The next packet has reached the front of `channel`
    allocated,    ///< `channel` has sat out the allocation delay for channel `value`
    input_free,   ///< `channel`'s input port has finished a unit, and has another
    delivery,     ///< Packet `value` is wholly in a node's input buffer
    input_room,   ///< `value` flits of that buffer are free
    output_room,  ///< A packet has left a node's output buffer

    // These come after no set delay.
    retry,         ///< `channel`'s input port may be able to send
    channel_free,  ///< A tail has left by `channel`
    timer,         ///< The node whose output buffer `channel` is has something to do
};

inline constexpr auto regular_event_kinds = static_cast<std::size_t>(EventKind::retry);

constexpr bool carries_packet(EventKind kind) {
    return kind == EventKind::head || kind == EventKind::delivery;
}

struct Event {
    ChannelId channel;
    std::uint32_t value = 0;
};

/// An event for another partition, with its packet if it carries one.
struct Mail {
    Packet packet;
    Time at{};
    Event event;
    EventKind kind = EventKind::timer;
    PartitionId to = 0;
};

}  // namespace weir
