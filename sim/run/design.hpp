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

/// Gives each workload its virtual network.
struct VirtualNetworks {
    explicit VirtualNetworks(const Setting& scenario);

    std::uint32_t count = 1;
    std::vector<std::uint32_t> of_workload;
};

}  // namespace weir
