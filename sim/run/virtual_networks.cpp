#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/run/design.hpp"
#include "sim/scenario/text.hpp"
#include "weir/limits.hpp"

namespace weir {
namespace {

using NetworkOfClass = std::map<std::string, std::uint32_t>;

NetworkOfClass as_listed(const Setting& lists, const Setting& workloads) {
    std::vector<std::string> known{"data", "control", "request", "forward", "reply", "nack"};
    for (const Setting& workload : workloads.items) known.push_back(workload["class"].text);
    std::ranges::sort(known);
    known.erase(std::ranges::unique(known).begin(), known.end());

    NetworkOfClass networks;
    for (std::uint32_t index = 0; index < lists.items.size(); ++index) {
        for (const Setting& name : lists.items[index].items) {
            if (!std::ranges::binary_search(known, name.text)) {
                name.fail(fmt::format("there is no class {}. {}", in_quotes(name.text),
                                      suggestion(name.text, known)));
            }
            if (!networks.emplace(name.text, index).second)
                name.fail(in_quotes(name.text) + " is listed twice");
        }
    }
    for (const Setting& workload : workloads.items) {
        if (networks.contains(workload["class"].text)) continue;
        lists.fail(fmt::format("no network is given for the class {}, which {} uses",
                               in_quotes(workload["class"].text), workload.path));
    }
    return networks;
}

}  // namespace

VirtualNetworks::VirtualNetworks(const Setting& scenario) {
    const Setting& wanted = scenario["virtual_networks"];
    const Setting& workloads = scenario["workloads"];
    NetworkOfClass networks;
    if (wanted.form == Setting::Form::list) {
        networks = as_listed(wanted, workloads);
        count = static_cast<std::uint32_t>(wanted.items.size());
    }
    for (const Setting& workload : workloads.items) {
        const auto next = static_cast<std::uint32_t>(wanted.is("separate") ? networks.size() : 0);
        of_workload.push_back(networks.emplace(workload["class"].text, next).first->second);
        count = std::max(count, of_workload.back() + 1);
    }
    if (count > limits::channels_per_link) {
        wanted.fail(fmt::format("{} virtual networks is past the limit of {} channels on a link", count,
                                limits::channels_per_link));
    }
}

}  // namespace weir
