#include "sim/fabric/foresee.hpp"
#include "sim/fabric/lane_award.hpp"

namespace weir {
namespace {

[[gnu::noinline]] void serve_lane(Partition& partition, LaneId id) {
    const Lane& lane = partition.lane(id);
    if (lane.watched) return;  // Served along with the packets that are choosing
    LaneAward award{partition, id};
    award.stop_waiting();
    if (partition.mechanisms.has_bubbles) [[unlikely]] {
        LaneAward{partition, id}.serve_with_bubbles();
    } else {
        while (award.serve_first()) {
        }
    }
    if (lane.first.exists()) award.await();
}

/// Most lanes have one waiter, which finds a channel. Without the other cases, that takes half the
/// instructions.
[[gnu::always_inline]] inline void award_lane(Partition& partition, LaneId id) {
    Lane& lane = partition.lane(id);
    lane.stirred = false;
    if (either(either(lane.ranked, lane.watched), either(lane.starved, partition.mechanisms.has_bubbles)) ||
        !LaneAward{partition, id, lane}.serve_first())
        serve_lane(partition, id);
}

}  // namespace

void join_queues(Partition& partition) {
    const std::span<const Request> requests = partition.requests.take_all();
    const std::size_t foreseen = partition.is_large ? requests.size() : 0;
    for (std::size_t at = 0; at < requests.size(); ++at) {
        if (at + foresight < foreseen) prefetch(partition.lane(requests[at + foresight].lane));
        const Request request = requests[at];
        Lane& lane = partition.lane(request.lane);
        partition.stir_lane(request.lane, lane);
        LaneQueue{partition, request.lane, lane}.push(request.from);
    }
}

void award_channels(Partition& partition) {
    const auto foresee_waiter = [&](LaneId id) {
        const ChannelId first = partition.lane(id).first;
        if (!first.exists()) return;
        prefetch(partition.channel(first));
        prefetch(partition.state.inputs[first.link()]);
    };
    const std::span<const LaneId> lanes = partition.stirred_lanes.take_all();
    const std::size_t foreseen = partition.is_large ? lanes.size() : 0;
    for (std::size_t at = 0; at < lanes.size(); ++at) {
        if (at + foresight < foreseen) {
            foresee_lane(partition, lanes[at + foresight]);
            foresee_waiter(lanes[at + foresight / 2]);
        }
        award_lane(partition, lanes[at]);
    }
}

}  // namespace weir
