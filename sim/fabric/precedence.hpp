#pragma once

#include "sim/fabric/partition.hpp"

namespace weir {

/// One of the two places at which a unit has to win in order to cross a switch.
struct Contest {
    LinkId link = 0;
    bool is_for_input = false;
};

/// The rank at this instant of a packet in a channel. The lowest wins.
std::int64_t precedence(Partition& partition, ChannelId id, Time created, Contest contest);

/// Start-time fair queueing, for an arbiter that has weights.
void use_shares(Partition& partition, const Move& move, Flits flits);

}  // namespace weir
