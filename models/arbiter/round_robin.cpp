#include "weir/arbiter.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

/// Equals take turns under every arbiter, so this one only has to rank all alike.
class RoundRobin final : public Arbiter {
public:
    [[nodiscard]] std::int64_t precedence(Contender /*contender*/) const override { return 0; }
    [[nodiscard]] bool ranks() const override { return false; }
};

const Registration<Arbiter, RoundRobin> registration{
    {"round_robin", "Contenders take turns: a pointer moves past each winner."}};

}  // namespace
}  // namespace weir
