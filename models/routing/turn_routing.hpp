#pragma once

#include <fmt/format.h>

#include "grid_steps.hpp"

namespace weir {

/// Minimal and adaptive on two dimensions, by the turns that are allowed. It offers a step only if the
/// destination can still be reached after it. The state is the packet's heading.
class TurnRouting : public Routing {
public:
    enum Heading : std::uint8_t { none, east, west, north, south };

    TurnRouting(const Setting& routing, const Context& context) : steps_(shape<Grid>(routing, context)) {
        if (steps_.dimensions() > 2)
            routing.fail(fmt::format("'{}' works on at most two dimensions", routing.kind()));
    }

    [[nodiscard]] std::string warning() const final {
        return steps_.grid().wraps()
                   ? "forbidding turns does nothing for a torus's rings, so this may deadlock."
                   : "";
    }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const final {
        const SwitchId last = steps_.switch_of(query.destination);
        if (last == query.at) {
            hops.push_back({.port = steps_.port_to(query.destination)});
            return Choice::committed;
        }
        const GridSteps::Way across = steps_.way(query.at, last, 0);
        const GridSteps::Way along =
            steps_.dimensions() > 1 ? steps_.way(query.at, last, 1) : GridSteps::Way{};
        const GridSteps::Axis& axis = steps_.axis(query.at, 0);
        const Rest rest{axis.coordinate, across.steps, across.up ? east : west, along.up ? north : south};
        const auto heading = static_cast<Heading>(query.state);
        if (across.steps > 0 && may_go(heading, rest.across, rest.column) &&
            (along.steps == 0 || can_turn_later(rest)))
            hops.push_back({.port = across.up ? axis.up : axis.down, .state = rest.across});
        if (along.steps > 0 && can_turn_here(heading, rest)) {
            const GridSteps::Axis& other = steps_.axis(query.at, 1);
            hops.push_back({.port = along.up ? other.up : other.down, .state = rest.along});
        }
        return Choice::open;
    }

private:
    /// What is left of a packet's way.
    struct Rest {
        std::uint32_t column;
        std::uint32_t columns;
        Heading across;
        Heading along;
    };

    [[nodiscard]] virtual bool allows(Heading from, Heading to, std::uint32_t column) const = 0;

    [[nodiscard]] bool may_go(Heading from, Heading to, std::uint32_t column) const {
        return from == none || from == to || allows(from, to, column);
    }

    [[nodiscard]] bool can_turn_here(Heading heading, const Rest& rest) const {
        return may_go(heading, rest.along, rest.column) &&
               (rest.columns == 0 || may_go(rest.along, rest.across, rest.column));
    }

    [[nodiscard]] bool can_turn_later(Rest rest) const {
        const std::uint32_t size = steps_.grid().dims().front();
        while (rest.columns-- > 0) {
            rest.column = (rest.column + (rest.across == east ? 1 : size - 1)) % size;
            if (can_turn_here(rest.across, rest)) return true;
        }
        return false;
    }

    GridSteps steps_;
};

}  // namespace weir
