#include "weir/arbiter.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

/// A race of exponential clocks. They have no memory, so a packet that has waited and lost is as likely to
/// win next as a newcomer, although each is ranked only once.
class ByChance final : public Arbiter {
public:
    [[nodiscard]] std::int64_t precedence(Contender contender) const override {
        constexpr double resolution = 1 << 20;
        return contender.latest_winner +
               static_cast<std::int64_t>(contender.random.exponential() * resolution);
    }
};

const Registration<Arbiter, ByChance> registration{
    {"random", "Each contender is as likely to win as any other."}};

}  // namespace
}  // namespace weir
