#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/run/design.hpp"
#include "weir/limits.hpp"
#include "weir/text.hpp"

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
    return networks;
}

}  // namespace

std::uint32_t assign_virtual_networks(const Setting& scenario, std::vector<NamedWorkload>& workloads) {
    const Setting& wanted = scenario["virtual_networks"];
    const bool is_listed = wanted.form == Setting::Form::list;
    NetworkOfClass networks = is_listed ? as_listed(wanted, scenario["workloads"]) : NetworkOfClass{};
    auto count = static_cast<std::uint32_t>(std::max<std::size_t>(wanted.items.size(), 1));
    for (std::size_t index = 0; index < workloads.size(); ++index) {
        const Setting& workload = scenario["workloads"].items[index];
        for (const std::string& name : workloads[index].model->classes(workload["class"].text)) {
            if (is_listed && !networks.contains(name)) {
                wanted.fail(fmt::format("no network is given for the class {}, which {} uses",
                                        in_quotes(name), workload.path));
            }
            const auto next = static_cast<std::uint32_t>(wanted.is("separate") ? networks.size() : 0);
            workloads[index].networks.push_back(networks.emplace(name, next).first->second);
            count = std::max(count, workloads[index].networks.back() + 1);
        }
    }
    if (count > limits::channels_per_link) {
        wanted.fail(fmt::format("{} virtual networks is past the limit of {} channels on a link", count,
                                limits::channels_per_link));
    }
    return count;
}

}  // namespace weir
