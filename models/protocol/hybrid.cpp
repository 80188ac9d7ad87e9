#include <memory>

#include "optimistic_keys.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

/// It only chooses, so it hears no input itself.
class Hybrid final : public Protocol {
public:
    Hybrid(const Setting& protocol, const Units& units)
        : eager_limit_(protocol["eager_limit"].size(units)),
          eager_(make_named_model<Protocol>("optimistic", protocol, units)),
          rendezvous_(make_named_model<Protocol>("synchronous", protocol, units)) {}

    [[nodiscard]] Contention contention() const override { return eager_->contention(); }

    [[nodiscard]] const Protocol& for_message(Bytes size, bool is_collective) const override {
        return (size <= eager_limit_ ? eager_ : rendezvous_)->for_message(size, is_collective);
    }

private:
    Bytes eager_limit_;
    std::unique_ptr<Protocol> eager_;
    std::unique_ptr<Protocol> rendezvous_;
};

std::vector<Parameter> keys() {
    std::vector<Parameter> all = optimistic_keys();
    all.insert(all.begin(),
               Parameter{"eager_limit", Type::size, "The largest message that is sent at once."}.by_default(
                   "8 KiB"));
    all.push_back(Parameter{"setup", Type::time,
                            "A wait before a larger message's send-ready, as for registering memory."}
                      .by_default("0"));
    return all;
}

const Registration<Protocol, Hybrid> registration{{
    "hybrid",
    "`optimistic` up to and including `eager_limit`, and `synchronous` above, as most MPI libraries do.",
    keys(),
}};

}  // namespace
}  // namespace weir
