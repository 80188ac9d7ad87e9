#include "weir/registry.hpp"
#include "weir/routing.hpp"
#include "weir/topologies/crossbar.hpp"

namespace weir {
namespace {

class Direct final : public Routing {
public:
    Direct(const Setting& routing, const Context& context) { shape<Crossbar>(routing, context); }

    Choice route(const RouteQuery& query, std::vector<Hop>& hops) const override {
        hops.push_back({.port = query.destination});
        return Choice::committed;
    }
};

const Registration<Routing, Direct> registration{
    {"direct", "On a crossbar: straight to the destination's port."}};

}  // namespace
}  // namespace weir
