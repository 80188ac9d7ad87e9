#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/dragonfly.hpp"

namespace weir {
namespace {

/// The state, and the class, is the number of global links crossed.
class Minimal final : public Routing {
public:
    Minimal(const Setting& routing, const Context& context)
        : dragonfly_(shape<Dragonfly>(routing, context)) {}

    [[nodiscard]] std::uint32_t classes() const override { return dragonfly_.groups() > 1 ? 2 : 1; }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        const SwitchId last = dragonfly_.entry(query.destination);
        if (last == query.at) {
            hops.push_back({.port = query.destination % dragonfly_.nodes_per_switch()});
        } else if (dragonfly_.group_of(last) == dragonfly_.group_of(query.at)) {
            hops.push_back({.port = dragonfly_.local_port(query.at, last), .channel_class = query.state});
        } else {
            leave_group(query.at, dragonfly_.group_of(last), hops);
        }
        return Choice::committed;
    }

private:
    void leave_group(SwitchId at, std::uint32_t goal, std::vector<Hop>& hops) const {
        const std::uint32_t group = dragonfly_.group_of(at);
        for (std::uint32_t which = 0; which < dragonfly_.parallel_links(); ++which) {
            const Dragonfly::Exit exit = dragonfly_.exit(group, goal, which);
            if (exit.at == at) hops.push_back({.port = exit.port, .state = 1});
        }
        if (!hops.empty()) return;
        for (std::uint32_t which = 0; which < dragonfly_.parallel_links(); ++which) {
            hops.push_back({.port = dragonfly_.local_port(at, dragonfly_.exit(group, goal, which).at)});
        }
    }

    const Dragonfly& dragonfly_;
};

const Registration<Routing, Minimal> registration{{
    "minimal",
    "On a dragonfly: at most one local, one global and one local link. Among parallel global links it takes "
    "one of the switch's own, or else any by chance. Needs two channel classes: a packet's class is the "
    "number "
    "of global links that it has crossed.",
}};

}  // namespace
}  // namespace weir
