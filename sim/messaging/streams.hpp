#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/fabric/network.hpp"
#include "weir/workload.hpp"

namespace weir {

/// A workload with its place in the scenario.
struct NamedWorkload {
    std::string name;
    std::unique_ptr<Workload> model;
    std::optional<OpenLoop> open_loop;
    std::uint32_t virtual_network = 0;
};

/// One workload's messages from one node. It belongs to that node.
struct alignas(64) Stream {
    std::unique_ptr<Source> source;
    Message message;  ///< The one being sent, or the next
    Time flit_time{};
    std::int64_t flits_begun = 0;
    std::uint32_t packets_sent = 0;  ///< Of `message`
    std::uint32_t serial = 0;
    std::uint32_t workload = 0;
    NodeId node = 0;
};

/// What a stream has yet to begin.
struct Backlog {
    std::int64_t messages = 0;
    std::int64_t flits = 0;
};

/// Every stream, ordered by node and then virtual network.
struct Streams {
    Streams(std::span<const NamedWorkload> all_workloads, const Network& network);

    /// The flits that an open-loop stream has offered before `now`. A source that lags has not made its later
    /// messages yet, so they are reckoned from its load.
    [[nodiscard]] double offered_flits(const Stream& stream, Time now) const;
    /// Makes and discards the messages due in [from, until), so it is only for after the run.
    Backlog use_up(Stream& stream, Time from, Time until) const;

    /// The streams that feed one output buffer, and whose turn is next.
    struct Group {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        std::uint32_t turn = 0;
        Time wake_at = never;  ///< The latest time that it has asked to be woken at
    };

    std::span<const NamedWorkload> workloads;
    PacketFormat format;
    std::uint32_t virtual_networks;
    std::vector<Stream> all;
    std::vector<Group> groups;
};

}  // namespace weir
