#pragma once

#include "sim/fabric/partition.hpp"

namespace weir {

/// The channel that an input with ready channels bids with, if any. Otherwise it arranges to try again.
ChannelId pick_channel(Partition& partition, LinkId link);

/// A channel's rank in the contest for one input or output at this instant.
std::int64_t precedence(Partition& partition, ChannelId id, LinkId contest);

}  // namespace weir
