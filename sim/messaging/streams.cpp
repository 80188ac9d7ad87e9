#include "sim/messaging/streams.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace weir {

Streams::Streams(std::span<const NamedWorkload> all_workloads, const Network& wiring)
    : workloads(all_workloads),
      network(wiring),
      format(network.format),
      virtual_networks(network.virtual_networks),
      groups(std::size_t{network.nodes} * virtual_networks),
      first_network(network.nodes) {
    const auto group_of = [&](NodeId node, const NamedWorkload& workload) -> Group& {
        return groups[std::size_t{node} * virtual_networks + workload.networks.front()];
    };
    for (const NamedWorkload& workload : workloads) {
        if (workload.model->has_agent()) continue;
        for (const NodeId node : workload.model->senders()) ++group_of(node, workload).count;
    }
    std::uint32_t total = 0;
    for (Group& group : groups) {
        group.first = total;
        total += std::exchange(group.count, 0);
    }
    all.resize(total);
    for (std::uint32_t index = 0; index < workloads.size(); ++index) {
        if (workloads[index].model->has_agent()) continue;
        for (const NodeId node : workloads[index].model->senders()) {
            Group& group = group_of(node, workloads[index]);
            Stream& stream = all[group.first + group.count++];
            stream.workload = index;
            stream.node = node;
            stream.source = workloads[index].model->source(node, flit_time(stream));
            pull(stream, Time{});
        }
    }
}

double Streams::offered_flits(const Stream& stream, Time now) const {
    const auto begun = static_cast<double>(stream.flits_begun);
    const std::optional<OpenLoop>& demand = workloads[stream.workload].open_loop;
    if (!demand) return begun;
    const auto flits_since = [&](Time from) {
        const Time active = std::max(std::min(now, demand->stop) - from, Time{});
        return demand->load * in_picoseconds(active) / in_picoseconds(flit_time(stream));
    };
    if (demand->backlogged) return flits_since(demand->start);
    if (stream.message.due >= now) return begun;
    const std::int64_t waiting = stream.packets_sent == 0 ? format.message_flits(stream.message.size) : 0;
    const double later_messages = std::floor(flits_since(stream.message.due) / demand->mean_flits);
    return begun + static_cast<double>(waiting) + later_messages * demand->mean_flits;
}

Backlog Streams::use_up(Stream& stream, Time from, Time until) const {
    Backlog backlog;
    for (; stream.message.due < until; stream.message = stream.source->next(until)) {
        if (std::exchange(stream.packets_sent, 0) > 0 || stream.message.due < from) continue;
        ++backlog.messages;
        backlog.flits += format.message_flits(stream.message.size);
    }
    return backlog;
}

}  // namespace weir
