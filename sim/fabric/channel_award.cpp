#include "sim/fabric/lane_award.hpp"

namespace weir {

void award_channels(Partition& partition) {
    constexpr std::size_t foresight = 6;
    const std::vector<LaneId>& lanes = partition.stirred_lanes;
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        if (at + foresight < lanes.size()) {
            const LinkId soon = lanes[at + foresight].link();
            __builtin_prefetch(&partition.state.outputs[soon]);
            __builtin_prefetch(&partition.gate({soon, 0}));
        }
        Lane& lane = partition.lane(lanes[at]);
        lane.stirred = false;
        LaneAward award{partition, lanes[at]};
        if (!lane.watched) award.stop_waiting();
        while (award.serve_first()) {
        }
        if (lane.first.exists()) award.await();
    }
    partition.stirred_lanes.clear();
}

}  // namespace weir
