#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "sim/fabric/partition.hpp"

namespace weir {

/// A link's time from the start of the run.
struct LinkTimes {
    Time busy{};
    Time blocked{};
};

/// The running network: its partitions, stepped together.
class Fabric {
public:
    /// One partition for each stack. There must be only one if a link has no latency.
    Fabric(const Network& network, std::span<NodeStack* const> stacks, Random random);

    [[nodiscard]] const Network& network() const { return network_; }
    [[nodiscard]] const FabricState& state() const { return state_; }
    [[nodiscard]] const std::deque<Partition>& partitions() const { return partitions_; }
    /// The partition that holds the packets in an input's channels.
    [[nodiscard]] const Partition& receiver_of(LinkId input) const {
        return partitions_[state_.owner[network_.place_of(input)]];
    }

    /// `never` if nothing will ever happen again.
    [[nodiscard]] Time next_event() const;
    /// Within a step this long, partitions cannot affect each other.
    [[nodiscard]] Time longest_step() const { return std::max(network_.shortest_latency, Time{1}); }
    /// Handles every instant before `end`, which is at most `longest_step()` after `next_event()`.
    /// Returns how many events that was.
    std::int64_t step(Time end);
    [[nodiscard]] Time last_event() const;

    [[nodiscard]] FabricCounts counts() const;
    /// The first packet that found no route.
    [[nodiscard]] const std::optional<NoRoute>& no_route() const { return no_route_; }
    [[nodiscard]] LinkTimes link_times(LinkId link, Time now) const;
    /// Counted afresh from the packets that exist, as a check on `counts()`.
    [[nodiscard]] std::int64_t packets_in_flight() const;

private:
    const Network& network_;
    FabricState state_;
    std::deque<Partition> partitions_;
    std::vector<Partition*> order_;
    Random shuffler_;
    std::optional<NoRoute> no_route_;
};

/// Throws std::logic_error unless every packet, flit and credit is accounted for.
void audit(const Fabric& fabric);

}  // namespace weir
