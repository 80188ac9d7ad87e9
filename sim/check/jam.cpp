#include "sim/check/jam.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/check/aim.hpp"

namespace weir {
namespace {

/// One way to load the targets.
struct Tactic {
    std::int64_t packet_flits = 1;
    std::int64_t fillings = 1;  ///< How many times over each flow could fill its way
    std::size_t flows = 1;      ///< For each target
    bool is_by_chance = false;
};

Bytes payload_of(const Inquiry& inquiry, std::int64_t flits) {
    const PacketFormat& format = inquiry.design.network->format;
    return {
        std::clamp(flits * format.flit.count - format.header.count, std::int64_t{1}, format.payload.count)};
}

Json with_flows(const Inquiry& inquiry, const std::vector<const AimedFlow*>& flows, const Tactic& tactic,
                Random& random) {
    const Network& network = *inquiry.design.network;
    Json json = inquiry.written();
    const Setting& networks = inquiry.scenario.settings()["virtual_networks"];
    const auto listed =
        std::ranges::find_if(networks.items, [](const Setting& names) { return !names.items.empty(); });
    const Bytes payload = payload_of(inquiry, tactic.packet_flits);
    // A message is cut at the payload, and smaller packets would each have to be listed.
    if (payload != network.format.payload) json["packet"]["payload"] = fmt::format("{} B", payload.count);
    const Time latest = std::ranges::max(flows, {}, &AimedFlow::approach)->approach;
    Json& workloads = json["workloads"] = Json::object();
    for (const AimedFlow* flow : flows) {
        const std::int64_t packets = tactic.fillings * (flow->room / tactic.packet_flits + 4);
        const Time start =
            latest - flow->approach +
            (tactic.is_by_chance ? inquiry.design.units.cycle *
                                       random.below(static_cast<std::uint32_t>(tactic.packet_flits) + 1)
                                 : Time{});
        Json message{{"from", flow->ends.from},
                     {"to", flow->ends.to},
                     {"size", fmt::format("{} B", packets * payload.count)}};
        if (start > Time{}) message["at"] = fmt::format("{} ps", start.count());
        if (flow->has_choices) message["choices"] = flow->choices;
        Json workload{{"kind", "messages"}, {"list", Json::array({message})}};
        if (listed != networks.items.end()) workload["class"] = listed->items.front().text;
        append(workloads, fmt::format("flow_{}", workloads.size() + 1), std::move(workload));
    }
    return json;
}

std::vector<const AimedFlow*> pick_flows(const std::vector<std::vector<AimedFlow>>& aimed,
                                         const Tactic& tactic, bool is_loose, Random& random) {
    constexpr std::uint32_t loose_targets = 24;
    std::vector<const AimedFlow*> flows;
    for (const std::vector<AimedFlow>& choices : aimed) {
        if (is_loose && random.below(static_cast<std::uint32_t>(aimed.size())) >= loose_targets) continue;
        for (std::size_t count = 0; count < std::min(tactic.flows, choices.size()); ++count)
            flows.push_back(
                &choices[tactic.is_by_chance ? random.below(static_cast<std::uint32_t>(choices.size()))
                                             : count]);
    }
    return flows;
}

/// The fewer packets a buffer holds, the likelier it is that all of them want to go on.
std::int64_t largest_packet(const Inquiry& inquiry) {
    const Network& network = *inquiry.design.network;
    const std::int64_t own = network.largest_packet;
    for (std::int64_t flits = network.format.packet_flits(network.format.payload); flits > own;
         flits = flits > 16 ? flits / 2 : flits - 1) {
        Json json = inquiry.written();
        json["virtual_networks"] = "shared";
        json["workloads"] = {{"probe",
                              {{"kind", "messages"},
                               {"list",
                                {{{"from", 0},
                                  {"to", 0},
                                  {"size", fmt::format("{} B", payload_of(inquiry, flits).count)}}}}}}};
        try {
            return Design{inquiry.variant(json)}.network->largest_packet;
        } catch (const InputError&) {
            continue;  // Some buffer cannot hold it
        }
    }
    return own;
}

}  // namespace

std::vector<Buffer> buffers_to_fill(const Dependencies& dependencies, const std::vector<Need>& knot,
                                    const Cycle& cycle) {
    std::multimap<Buffer, const Need*> needs;
    std::vector<Buffer> buffers;
    for (const Turn& turn : cycle) buffers.push_back(turn.holder);
    if (std::ranges::none_of(cycle, &Turn::has_other_ways)) return buffers;
    for (const Need& need : knot) needs.emplace(need.holder, &need);
    std::set<Buffer> chosen{buffers.begin(), buffers.end()};
    for (std::size_t next = 0; next < buffers.size(); ++next) {
        const auto [first, last] = needs.equal_range(buffers[next]);
        const auto newcomers = [&](const auto& need) {
            return std::ranges::count_if(dependencies.options(*need.second),
                                         [&](Buffer option) { return !chosen.contains(option); });
        };
        for (const Buffer option :
             dependencies.options(*std::ranges::min_element(first, last, {}, newcomers)->second)) {
            if (chosen.insert(option).second) buffers.push_back(option);
        }
    }
    return buffers;
}

bool jam(Inquiry& inquiry, const std::vector<Buffer>& targets, bool is_loose, Random& random,
         Budget& budget) {
    constexpr int tries_by_chance = 12;
    const std::vector<std::vector<AimedFlow>> aimed =
        aim_at(inquiry.lanes, targets, is_loose, random, budget);
    const std::int64_t own = inquiry.design.network->largest_packet;
    const std::int64_t largest = largest_packet(inquiry);
    std::vector<Tactic> tactics{{own, 2}, {largest, 2}, {largest, 20}, {largest, 20, 3}};
    if (inquiry.design.workloads.empty() || own == largest) tactics.erase(tactics.begin());
    for (int tried = 0; tried < tries_by_chance; ++tried)
        tactics.push_back({tried % 4 == 3 ? own : largest, 20 + 10 * tried, 1 + random.below(4), true});
    return std::ranges::any_of(tactics, [&](const Tactic& tactic) {
        const std::vector<const AimedFlow*> flows = pick_flows(aimed, tactic, is_loose, random);
        return !flows.empty() && inquiry.try_witness(with_flows(inquiry, flows, tactic, random), budget);
    });
}

}  // namespace weir
