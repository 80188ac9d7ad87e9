#pragma once

#include <map>
#include <vector>

#include "sim/ranks/matcher.hpp"

namespace weir {

/// All that a rank receives, from one run that has finished. Every run has the same messages.
struct Census {
    /// A sender and a tag.
    using Kind = std::pair<RankId, Tag>;

    struct Receive {
        Envelope wanted;
        bool follows_directly = false;  ///< With no other message since the receive before it
        std::uint32_t run = 1;          ///< How many like it follow directly, itself included
    };

    /// Works out the rest from `messages` and `receives`.
    void sum_up();
    /// Whether every receive that could take one of the messages that `wanted` can is just like it.
    [[nodiscard]] bool is_uniform(const Envelope& wanted) const;

    std::map<Kind, std::int64_t> messages;
    std::vector<Receive> receives;
    bool senders_wait = false;  ///< For their messages to be matched, or may do
    std::map<Tag, bool> only_from_any;
};

}  // namespace weir
