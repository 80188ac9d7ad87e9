#include "weir/arbiter.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Age final : public Arbiter {
public:
    [[nodiscard]] std::int64_t precedence(Contender contender) const override {
        return contender.created.count();
    }
};

const Registration<Arbiter, Age> registration{{"age", "The packet whose message was created first wins."}};

}  // namespace
}  // namespace weir
