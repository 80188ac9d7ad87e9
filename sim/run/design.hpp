#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/messaging/streams.hpp"
#include "weir/scenario.hpp"

namespace weir {

/// A scenario's models, built and checked against each other. Throws InputError.
struct Design {
    /// `on_memory` is as in RunOptions.
    explicit Design(const Scenario& scenario, const std::function<void(double)>& on_memory = {});

    Random random;
    Units units;
    std::unique_ptr<Topology> topology;
    std::unique_ptr<Routing> routing;
    std::vector<NamedWorkload> workloads;
    std::unique_ptr<Network> network;
    std::vector<std::string> warnings;
};

void require_workloads(const Scenario& scenario);
/// Whether the user has left it to Weir on a network that has no routing of its own.
bool has_stand_in_routing(const Setting& scenario);

/// Gives each class of each workload its virtual network, and returns how many there are.
std::uint32_t assign_virtual_networks(const Setting& scenario, std::vector<NamedWorkload>& workloads);

}  // namespace weir
