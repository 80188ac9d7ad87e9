#include "weir/registry.hpp"
#include "weir/topologies/crossbar.hpp"

namespace weir {
namespace {

/// Wired as a crossbar, so that each node has a link each way for overrides and statistics to name.
class Ideal final : public Crossbar {
public:
    using Crossbar::Crossbar;
    [[nodiscard]] bool is_ideal() const override { return true; }
};

const Registration<Topology, Ideal> registration{{
    "ideal",
    "LogGP: no switches, packets or flits, and no contention but on each node's own link, each way. A "
    "message takes `link.latency` and its size over `link.bandwidth`.",
    {Parameter{"nodes", Type::integer, "How many nodes."}.at_least(1)},
}};

}  // namespace
}  // namespace weir
