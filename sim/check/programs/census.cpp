#include "sim/check/programs/census.hpp"

namespace weir {

void Census::sum_up() {
    std::int64_t unreceived = -std::ssize(receives);
    for (const auto& kind : messages) unreceived += kind.second;
    senders_wait = senders_wait || unreceived > 0;
    for (std::size_t index = receives.size(); index-- > 0;) {
        const Receive& receive = receives[index];
        bool& is_from_any = only_from_any.try_emplace(receive.wanted.tag, true).first->second;
        is_from_any = is_from_any && receive.wanted.from == any_rank;
        if (index > 0 && receive.follows_directly && receives[index - 1].wanted == receive.wanted)
            receives[index - 1].run = receive.run + 1;
    }
}

bool Census::is_uniform(const Envelope& wanted) const {
    const bool is_alone =
        wanted.tag == any_tag ? only_from_any.size() == 1 : !only_from_any.contains(any_tag);
    return is_alone && only_from_any.at(wanted.tag);
}

}  // namespace weir
