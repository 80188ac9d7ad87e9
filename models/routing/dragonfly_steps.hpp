#pragma once

#include <algorithm>
#include <vector>

#include "weir/routing.hpp"
#include "weir/topologies/dragonfly.hpp"

namespace weir {

/// What the routings of a dragonfly share. A packet's class is the number of global links that it has
/// crossed. That is in the low bits of its state, and above them is one more than a group that it has yet to
/// visit.
class DragonflySteps {
public:
    static constexpr unsigned crossed_bits = 2;

    explicit DragonflySteps(const Dragonfly& dragonfly) : dragonfly_(dragonfly) {}

    [[nodiscard]] std::uint32_t classes(bool with_detours) const {
        return std::min(dragonfly_.groups(), with_detours ? 3U : 2U);
    }

    /// How many third groups there are to go through.
    [[nodiscard]] std::uint32_t detours(NodeId source, NodeId destination) const {
        return group_of(source) == group_of(destination) ? 0 : dragonfly_.groups() - 2;
    }

    [[nodiscard]] std::uint32_t detour_state(NodeId source, NodeId destination, std::uint32_t which) const {
        if (detours(source, destination) == 0) return 0;
        if (which >= std::min(group_of(source), group_of(destination))) ++which;
        if (which >= std::max(group_of(source), group_of(destination))) ++which;
        return (which + 1) << crossed_bits;
    }

    void go_on(SwitchId at, NodeId destination, std::uint32_t state, std::vector<Hop>& hops) const {
        const std::uint32_t crossed = state & ((1U << crossed_bits) - 1);
        const SwitchId last = dragonfly_.entry(destination);
        const std::uint32_t group = dragonfly_.group_of(at);
        const std::uint32_t goal = state > crossed ? (state >> crossed_bits) - 1 : dragonfly_.group_of(last);
        if (goal == group) {
            hops.push_back({.port = last == at ? destination % dragonfly_.nodes_per_switch()
                                               : dragonfly_.local_port(at, last),
                            .channel_class = crossed});
            return;
        }
        const std::size_t before = hops.size();
        for (std::uint32_t which = 0; which < dragonfly_.parallel_links(); ++which) {
            const Dragonfly::Exit exit = dragonfly_.exit(group, goal, which);
            if (exit.at == at)
                hops.push_back({.port = exit.port, .channel_class = crossed, .state = crossed + 1});
        }
        if (hops.size() > before) return;
        for (std::uint32_t which = 0; which < dragonfly_.parallel_links(); ++which)
            hops.push_back({.port = dragonfly_.local_port(at, dragonfly_.exit(group, goal, which).at),
                            .channel_class = crossed,
                            .state = state});
    }

private:
    [[nodiscard]] std::uint32_t group_of(NodeId node) const {
        return dragonfly_.group_of(dragonfly_.entry(node));
    }

    const Dragonfly& dragonfly_;
};

}  // namespace weir
