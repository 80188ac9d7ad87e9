#pragma once

#include <cstdint>

#include "sim/fabric/packet.hpp"
#include "weir/interface.hpp"

namespace weir {

/// One node's output buffers and clock, as the layer above sees them.
class OutputBuffers : public Interface {
public:
    [[nodiscard]] virtual Flits room(std::uint32_t virtual_network) const = 0;
    virtual void push(std::uint32_t virtual_network, const Packet& packet) = 0;
    /// Has `fill` called again at a later time. Each call costs an event.
    virtual void wake_at(Time at) = 0;
};

/// What sits on the fabric at the nodes of one partition.
class NodeStack : public Interface {
public:
    /// Pushes what the node has to send and there is room for. Called at the start, when room is freed, and
    /// at the times that it asked for.
    virtual void fill(NodeId node, Time now, OutputBuffers& buffers) = 0;

    /// Offers the packet at the front of an input buffer. One that is refused stays there, keeps its room,
    /// and is offered again whenever `fill` is called.
    virtual bool take(NodeId node, Time now, const Packet& packet) = 0;

    /// Hints that `fill` or `take` will soon be called, so that what they read can be fetched from memory.
    /// What was fetched on an early notice has arrived by the late one.
    enum class Notice : std::uint8_t { early, late };
    virtual void foresee_fill(NodeId /*node*/, Notice /*notice*/) const {}
    virtual void foresee_take(const Packet& /*packet*/) const {}
};

}  // namespace weir
