#include "sim/fabric/waits.hpp"

#include "sim/fabric/lane_award.hpp"
#include "sim/fabric/route.hpp"

namespace weir {
namespace {

bool is_passing_on(const Channel& channel) {
    return channel.stage == Stage::sending || channel.stage == Stage::stalled;
}

}  // namespace

Waits::Waits(const Fabric& fabric, Blocker blocker)
    : fabric_(fabric),
      state_(fabric.state()),
      blocker_(std::move(blocker)),
      returning_(state_.gates.size()),
      incoming_bodies_(state_.gates.size()),
      incoming_heads_(state_.gates.size()) {
    for (const Partition& partition : fabric.partitions()) {
        partition.agenda.for_each_pending([&](EventKind kind, Event event) {
            if (kind == EventKind::credit) returning_[state_.slot(event.channel)] += event.value;
            if (kind == EventKind::input_room)
                returning_[state_.slot(ChannelId{event.channel.link(),
                                                 partition.lane_of(event.channel).index()})] += event.value;
            if (kind == EventKind::body) incoming_bodies_[state_.slot(event.channel)] = true;
            if (kind == EventKind::head) incoming_heads_[state_.slot(event.channel)] = true;
        });
    }
}

const std::vector<ChannelWait>& Waits::of(ChannelId id) {
    waits_.clear();
    if (!add_waits(id)) waits_.clear();
    return waits_;
}

Flits Waits::credits_to_come(ChannelId id) const {
    return state_.gates[state_.slot(id)].credits + returning_[state_.slot(id)];
}

const NodeBuffers* Waits::input_buffer(ChannelId id) const {
    const Network& network = fabric_.network();
    if (id.link() >= network.links || !state_.outputs[id.link()].to_node ||
        id.index() >= network.virtual_networks)
        return nullptr;
    return &fabric_.receiver_of(id.link()).buffers(network.target[id.link()] - network.switches, id.index());
}

PacketQueue Waits::packets_in(ChannelId id) const {
    const NodeBuffers* buffers = input_buffer(id);
    return buffers != nullptr ? buffers->input : state_.channels[state_.slot(id)].packets;
}

/// The `add_` functions return false as soon as they find a way to move.
bool Waits::add_node_wait(ChannelId id) {
    const NodeBuffers* buffers = input_buffer(id);
    if (buffers == nullptr || !buffers->refused) return false;
    const ChannelId on = blocker_(id, fabric_.receiver_of(id.link()).packets[buffers->input.front]);
    if (on.exists()) waits_.push_back({on, on, ChannelWait::For::answer});
    return on.exists();
}

bool Waits::add_waits(ChannelId id) {
    const Channel& channel = state_.channels[state_.slot(id)];
    if (channel.stage == Stage::empty) return add_node_wait(id);
    const Partition& partition = fabric_.receiver_of(id.link());
    if (channel.stage == Stage::queued) return add_lane(id, channel.awaited_lane(), Choice::committed);
    if (channel.stage == Stage::choosing) {
        list_options(partition, id, hops_, options_);
        return std::ranges::all_of(options_,
                                   [&](const Option& one) { return add_lane(id, one.lane, Choice::open); });
    }
    if (!is_passing_on(channel)) return false;
    if (credits_to_come(channel.output) < partition.unit(channel)) {
        waits_.push_back({channel.output, channel.output, ChannelWait::For::room});
    } else if (channel.present == 0 && !incoming_bodies_[state_.slot(id)]) {
        waits_.push_back({state_.gates[state_.slot(id)].holder, id, ChannelWait::For::body});
    }
    return !waits_.empty();
}

bool Waits::add_lane(ChannelId id, LaneId lane, Choice choice) {
    const LinkType& type = fabric_.network().type(lane.link());
    const Lane& queue = state_.lanes[state_.slot(lane)];
    if (const ChannelId leader = state_.leaders[state_.slot(lane)];
        queue.watched && leader != (choice == Choice::open ? id : queue.first)) {
        waits_.push_back(
            {leader, {lane.link(), lowest_bit(type.channels_of_lane[lane.index()])}, ChannelWait::For::turn});
        return true;
    }
    // Nobody passes the first in the queue, so that one's need is what counts.
    const Flits needed = choice == Choice::committed
                             ? room_to_win(queue, state_.channels[state_.slot(queue.first)].remaining)
                             : room_to_choose(type, state_.channels[state_.slot(id)].remaining);
    for (ChannelMask rest = type.channels_of_lane[lane.index()]; rest != 0; rest &= rest - 1) {
        const ChannelId wanted{lane.link(), lowest_bit(rest)};
        const ChannelId holder = state_.gates[state_.slot(wanted)].holder;
        if (holder.exists()) {
            waits_.push_back({holder, wanted, ChannelWait::For::release});
        } else if (type.role != Role::to_node && credits_to_come(wanted) < needed) {
            waits_.push_back({wanted, wanted, ChannelWait::For::room});
        } else if (const ChannelId input{lane.link(), lane.index()};
                   type.role == Role::to_node && queue.room + returning_[state_.slot(input)] < needed) {
            waits_.push_back({input, wanted, ChannelWait::For::room});
        } else {
            return false;
        }
    }
    return true;
}

void for_each_wanted_link(const Fabric& fabric, LinkId input, const std::function<void(LinkId)>& visit) {
    std::vector<Hop> hops;
    std::vector<Option> options;
    const Input& port = fabric.state().inputs[input];
    for (std::uint32_t index = 0; index < fabric.network().type(input).channels(); ++index) {
        const ChannelId id{input, index};
        const Channel& channel = fabric.state().channels[fabric.state().slot(id)];
        if (channel.stage == Stage::choosing) {
            list_options(fabric.receiver_of(input), id, hops, options);
            for (const Option& option : options) visit(option.lane.link());
        } else if (channel.stage == Stage::empty ? index == port.last_sent && port.busy_until > Time{}
                                                 : channel.stage != Stage::stranded) {
            visit(channel.output.link());
        }
    }
}

const Packet* Waits::front_packet(ChannelId id) const {
    const Channel& channel = state_.channels[state_.slot(id)];
    if (const NodeBuffers* buffers = input_buffer(id))
        return &fabric_.receiver_of(id.link()).packets[buffers->input.front];
    if (channel.head_is_here()) return &fabric_.receiver_of(id.link()).packets[channel.packets.front];
    // Its head is the last to have entered the first channel onward that is not passing it on.
    for (ChannelId next = channel.output; is_passing_on(channel) && !incoming_heads_[state_.slot(next)];) {
        const Channel& onward = state_.channels[state_.slot(next)];
        if (!onward.packets.empty()) return &fabric_.receiver_of(next.link()).packets[onward.packets.back];
        if (!is_passing_on(onward)) break;
        next = onward.output;
    }
    return nullptr;
}

}  // namespace weir
