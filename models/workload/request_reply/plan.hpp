#pragma once

#include <array>
#include <map>

#include "weir/workload.hpp"

namespace weir::reads {

enum Leg : std::uint8_t { request, reply, forward, nack };
inline constexpr std::array<std::string_view, 4> leg_names{"request", "reply", "forward", "nack"};

struct ListedRead {
    NodeId home = 0;
    std::optional<NodeId> owner;
};

/// What the scenario says.
struct Plan {
    std::vector<NodeId> senders;
    std::unique_ptr<Pattern> pattern;
    std::map<NodeId, std::vector<ListedRead>> listed;  ///< By reader, in place of the pattern
    Random random{0};
    PacketFormat format;
    NodeId nodes = 0;
    std::int64_t count = 0;
    std::int64_t outstanding = 0;  ///< Zero for no limit
    Time service_time{};
    bool forwards = false;
    bool nacks = false;
    std::array<Bytes, 4> sizes;
    std::array<std::uint8_t, 4> classes{};
};

std::unique_ptr<Agent> servers(const Plan& plan);
/// `legs` has the leg of each class.
Exchange exchange_of(const Plan& plan, const std::vector<Leg>& legs);

}  // namespace weir::reads
