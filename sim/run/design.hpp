#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/messaging/streams.hpp"
#include "weir/scenario.hpp"

namespace weir {

/// A scenario's models, built and checked against each other. Throws InputError.
struct Design {
    explicit Design(const Scenario& scenario);

    Random random;
    Units units;
    std::unique_ptr<Topology> topology;
    std::unique_ptr<Routing> routing;
    std::vector<NamedWorkload> workloads;
    std::unique_ptr<Network> network;
    std::vector<std::string> warnings;
};

/// Gives each class of each workload its virtual network, and returns how many there are.
std::uint32_t assign_virtual_networks(const Setting& scenario, std::vector<NamedWorkload>& workloads);

}  // namespace weir
