#include "sim/messaging/mailroom.hpp"

#include <algorithm>

namespace weir {

Mailroom::Mailroom(std::span<const NamedWorkload> all_workloads, const Network& network)
    : workloads(all_workloads),
      virtual_networks(network.virtual_networks),
      may_skip_outboxes(
          network.is_ideal &&
          std::ranges::all_of(workloads, [](const NamedWorkload& one) { return one.model->has_agent(); })),
      agents(workloads.size()),
      volumes(workloads.size()) {
    for (std::uint32_t index = 0; index < workloads.size(); ++index) {
        if (!workloads[index].model->has_agent()) continue;
        agents[index] = workloads[index].model->agent();
        if (agents[index]->polls()) pollers.push_back(index);
        volumes[index].delivered_flits.resize(network.nodes);
        nodes.resize(network.nodes);
    }
    outboxes.resize(nodes.size() * virtual_networks);
}

Hindrance Mailroom::hindrance(const Packet& refused) const {
    const Posted& posted = letters[refused.cargo];
    return agents[posted.workload]->hindrance(refused.destination, posted.letter);
}

}  // namespace weir
