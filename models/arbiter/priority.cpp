#include "weir/arbiter.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class Priority final : public Arbiter {
public:
    [[nodiscard]] std::int64_t precedence(Contender contender) const override {
        return contender.virtual_network;
    }
};

const Registration<Arbiter, Priority> registration{{"priority",
                                                    "The first virtual network always wins, and may starve "
                                                    "the others. Within a network, contenders take turns."}};

}  // namespace
}  // namespace weir
