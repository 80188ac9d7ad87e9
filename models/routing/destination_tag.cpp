#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/butterfly.hpp"

namespace weir {
namespace {

class DestinationTag final : public Routing {
public:
    DestinationTag(const Setting& routing, const Context& context)
        : butterfly_(shape<Butterfly>(routing, context)) {}

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        hops.push_back({.port = butterfly_.digit(query.at, query.destination)});
        return Choice::committed;
    }

private:
    const Butterfly& butterfly_;
};

const Registration<Routing, DestinationTag> registration{{
    "destination_tag",
    "On a butterfly: each stage takes the port named by one digit of the destination, highest first.",
}};

}  // namespace
}  // namespace weir
