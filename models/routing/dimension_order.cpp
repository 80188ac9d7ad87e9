#include <array>

#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/grid.hpp"

namespace weir {
namespace {

/// On a torus, packets that cross a ring's wrap link keep to class 1 for that whole ring. None of them goes
/// more than half way round, and class 0 never uses the wrap link, so neither class closes a cycle.
class DimensionOrder final : public Routing {
public:
    DimensionOrder(const Setting& routing, const Context& context)
        : grid_(shape<Grid>(routing, context)), dimensions_(grid_.dims().size()) {
        axes_.reserve(grid_.switches() * dimensions_);
        for (SwitchId at = 0; at < grid_.switches(); ++at) {
            std::uint32_t rest = at;
            std::uint32_t port = grid_.nodes_per_switch();
            for (std::size_t dimension = 0; dimension < dimensions_; ++dimension) {
                const std::uint32_t coordinate = rest % grid_.dims()[dimension];
                rest /= grid_.dims()[dimension];
                const std::uint32_t up = grid_.has_up(dimension, coordinate) ? port++ : 0;
                const std::uint32_t down = grid_.has_down(dimension, coordinate) ? port++ : 0;
                axes_.push_back({coordinate, up, down});
            }
        }
    }

    [[nodiscard]] std::uint32_t classes() const override { return grid_.wraps() ? 2 : 1; }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        const SwitchId last = query.destination / grid_.nodes_per_switch();
        const Axis* here = &axes_[query.at * dimensions_];
        const Axis* there = &axes_[last * dimensions_];
        const std::uint32_t node_port = query.destination - last * grid_.nodes_per_switch();
        if (!grid_.wraps() || last == query.at) {
            hops.emplace_back().port = straight_on(here, there, node_port);
        } else {
            std::uint32_t dimension = 0;
            while (here[dimension].coordinate == there[dimension].coordinate) ++dimension;
            go_round(here[dimension], there[dimension].coordinate, dimension, query.state, hops);
        }
        return Choice::committed;
    }

private:
    /// One switch's place in one dimension, and its ports along it.
    struct Axis {
        std::uint32_t coordinate;
        std::uint32_t up;
        std::uint32_t down;
    };

    /// The lowest dimension that differs has the last word. Stopping at it would be a branch that cannot be
    /// predicted.
    [[nodiscard]] std::uint32_t straight_on(const Axis* here, const Axis* there, std::uint32_t port) const {
        for (std::size_t dimension = dimensions_; dimension-- > 0;) {
            const Axis& axis = here[dimension];
            const std::uint32_t goal = there[dimension].coordinate;
            const std::array ports{axis.down, port, axis.up};
            port = ports[static_cast<std::size_t>(goal >= axis.coordinate) +
                         static_cast<std::size_t>(goal > axis.coordinate)];
        }
        return port;
    }

    /// The state is 0, or one more than the dimension in which the packet has taken class 1.
    void go_round(const Axis& axis, std::uint32_t goal, std::uint32_t dimension, std::uint32_t state,
                  std::vector<Hop>& hops) const {
        const std::uint32_t size = grid_.dims()[dimension];
        const bool above = goal > axis.coordinate;
        const std::uint32_t steps_up = above ? goal - axis.coordinate : goal + size - axis.coordinate;
        const auto add = [&](std::uint32_t port, bool will_wrap) {
            const bool wraps = will_wrap || state == dimension + 1;
            hops.push_back(
                {.port = port, .channel_class = wraps ? 1U : 0U, .state = wraps ? dimension + 1 : 0});
        };
        if (2 * steps_up <= size) add(axis.up, !above);
        if (2 * steps_up >= size) add(axis.down, above);
    }

    const Grid& grid_;
    std::size_t dimensions_;
    std::vector<Axis> axes_;
};

const Registration<Routing, DimensionOrder> registration{{
    "dimension_order",
    "On a mesh or torus: corrects dimension 0 first, then 1, and so on. On a torus it takes the shorter way "
    "round, tosses a coin at exactly half way, and needs two channel classes: a packet that will cross a "
    "ring's wrap link takes the second for that whole ring.",
}};

}  // namespace
}  // namespace weir
