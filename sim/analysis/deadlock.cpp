#include "sim/analysis/deadlock.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/analysis/wait_graph.hpp"
#include "sim/fabric/waits.hpp"
#include "sim/kernel/wording.hpp"

namespace weir {
namespace {

std::string channel_name(const Network& network, ChannelId id) {
    if (id.link() >= network.links) return "the output buffer";
    return fmt::format("channel {} from {}", id.index(), network.site(network.source[id.link()]).name());
}

std::string packet_name(const Machine& machine, const Packet* packet) {
    if (packet == nullptr) return "a packet";
    const Stream& stream = machine.streams().all[packet->stream];
    return fmt::format("a packet from node {} to node {} ({})", stream.node, packet->destination,
                       machine.streams().workloads[stream.workload].name);
}

std::string wanted_name(const Network& network, const ChannelWait& wait) {
    const std::string onward = fmt::format("channel {} to {}", wait.wanted.index(),
                                           network.site(network.target[wait.wanted.link()]).name());
    switch (wait.what) {
        case ChannelWait::For::room:
            return "room in " + onward;
        case ChannelWait::For::release:
            return onward + ", which the next packet has won";
        case ChannelWait::For::turn:
            return onward + ", which the next packet has claimed";
        case ChannelWait::For::body:
            break;
    }
    return "its own next flit";
}

Wait describe(const Machine& machine, ChannelId id, const Packet* packet, const ChannelWait& wait,
              bool has_other_ways) {
    const Network& network = machine.network();
    Wait told;
    told.place = network.site(network.place_of(id.link())).name();
    told.holds = channel_name(network, id);
    told.wants = wanted_name(network, wait);
    told.sentence =
        fmt::format("At {}, {} holds {} and waits for {}.{}", told.place, packet_name(machine, packet),
                    told.holds, told.wants, has_other_ways ? " Its other ways on are stuck too." : "");
    return told;
}

std::string advice(const Network& network, const std::vector<ChannelId>& cycle) {
    const std::uint32_t classes = network.routing.classes();
    for (const ChannelId id : cycle) {
        const LinkType& type = network.type(id.link());
        if (type.role != Role::between_switches || type.channels_per_network >= classes) continue;
        return fmt::format(
            "The routing needs {} to keep these waits apart, and these links have {}. Set "
            "switch.virtual_channels to {} or more, or to auto. Larger buffers only put it off.",
            counted(classes, "virtual channel"), type.channels_per_network, classes);
    }
    return "The routing lets these channels wait on each other. It needs another channel class, or fewer "
           "turns.";
}

}  // namespace

std::optional<Deadlock> find_deadlock(const Machine& machine) {
    const FabricState& state = machine.fabric().state();
    Waits waits{machine.fabric()};
    WaitGraph graph{state.channels.size()};
    const auto number = [&](ChannelId id) { return static_cast<std::uint32_t>(state.slot(id)); };
    for (LinkId input = 0; input < state.inputs.size(); ++input) {
        for (std::uint32_t index = 0; index < state.channel_stride; ++index) {
            for (const ChannelWait& wait : waits.of({input, index}))
                graph.add_wait(number({input, index}), number(wait.on));
        }
    }
    const WaitGraph::Stuck stuck = graph.find_stuck();
    if (stuck.cycle.empty()) return std::nullopt;

    std::vector<ChannelId> cycle;
    cycle.reserve(stuck.cycle.size());
    for (const std::uint32_t slot : stuck.cycle)
        cycle.emplace_back(slot / state.channel_stride, slot % state.channel_stride);
    Deadlock deadlock{"routing", {}, stuck.behind, advice(machine.network(), cycle)};
    for (std::size_t step = 0; step < cycle.size(); ++step) {
        const std::vector<ChannelWait>& ways = waits.of(cycle[step]);
        const auto wait = std::ranges::find(ways, cycle[(step + 1) % cycle.size()], &ChannelWait::on);
        deadlock.cycle.push_back(
            describe(machine, cycle[step], waits.front_packet(cycle[step]), *wait, ways.size() > 1));
    }
    return deadlock;
}

}  // namespace weir
