#pragma once

#include <cstdint>
#include <limits>
#include <new>
#include <vector>

#include "sim/kernel/foresight.hpp"
#include "weir/memory.hpp"
#include "weir/units.hpp"

namespace weir {

using PacketId = std::uint32_t;
inline constexpr PacketId no_packet = std::numeric_limits<PacketId>::max();

/// Belongs to whoever has its head. Under wormhole switching the other flits are only counted.
struct alignas(64) Packet {
    Time created{};
    Time injected{};
    Time wire{};  ///< What its path so far takes on an idle network
    PacketId next = no_packet;
    NodeId destination = 0;
    std::uint32_t route_state = 0;
    Flits flits = 0;
    std::uint32_t hops = 0;
    std::uint16_t slowest = 0;  ///< The slowest link so far, as an index into Network::flit_times

    // The node stack fills these. To the fabric they only name the packet's random streams.
    std::uint16_t position = 0;  ///< In its message; wraps
    std::uint32_t stream = 0;
    std::uint32_t message = 0;  ///< In its stream; wraps
    std::uint32_t cargo = 1;    ///< A stream's count of packets in the message, or a letter's handle

    std::uint32_t payload = 0;

    [[nodiscard]] std::uint64_t identity() const {
        return (std::uint64_t{stream} << 32U | message) ^ (std::uint64_t{position} << 48U);
    }
};

static_assert(sizeof(Packet) == 64, "a hop should touch one cache line of its packet");

struct PacketQueue {
    PacketId front = no_packet;
    PacketId back = no_packet;

    [[nodiscard]] bool empty() const { return front == no_packet; }
};

/// Holds one partition's packets, and links them into queues. Memory follows occupancy and not buffer size.
class PacketPool {
public:
    explicit PacketPool(std::size_t most) : most_(most) {}

    /// A growing pool is briefly there three times over, and its packets have events.
    static std::size_t most_that_fit() {
        return static_cast<std::size_t>(
            std::min(memory_available() / (4 * sizeof(Packet)), double{no_packet}));
    }

    Packet& operator[](PacketId id) { return packets_[id]; }
    const Packet& operator[](PacketId id) const { return packets_[id]; }
    [[nodiscard]] std::int64_t live() const {
        return static_cast<std::int64_t>(packets_.size() - spare_.size());
    }

    PacketId add(const Packet& packet) {
        if (spare_.empty()) {
            if (packets_.size() >= most_) throw std::bad_alloc{};
            packets_.push_back(packet);
            return static_cast<PacketId>(packets_.size() - 1);
        }
        const PacketId id = spare_.back();
        spare_.pop_back();
        if (spare_.size() >= foresight) prefetch(packets_[spare_[spare_.size() - foresight]]);
        packets_[id] = packet;
        return id;
    }

    void remove(PacketId id) { spare_.push_back(id); }

    void push(PacketQueue& queue, PacketId id) {
        (queue.empty() ? queue.front : packets_[queue.back].next) = id;
        queue.back = id;
    }

    PacketId pop(PacketQueue& queue) {
        const PacketId id = queue.front;
        queue.front = id == queue.back ? no_packet : packets_[id].next;
        return id;
    }

    template <class Visit>
    void for_each(PacketQueue queue, const Visit& visit) const {
        for (PacketId id = queue.front; id != no_packet;
             id = id == queue.back ? no_packet : packets_[id].next) {
            visit(packets_[id]);
        }
    }

private:
    std::pmr::vector<Packet> packets_{huge_pages()};
    std::vector<PacketId> spare_;
    std::size_t most_;
};

}  // namespace weir
