#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "weir/random.hpp"
#include "weir/topology.hpp"
#include "weir/wording.hpp"

namespace weir {
namespace {

std::pair<SwitchId, SwitchId> ends_of(const Cable& cable) { return std::minmax(cable.from, cable.to); }

std::span<const Cable> cables_named(const Setting& pair, const Topology& topology,
                                    std::span<const Cable> all) {
    if (pair.items.size() != 2 && pair.items.size() != 3)
        pair.fail("a link is a pair of switches, as in [[0, 1]]");
    const Cable named{topology.switch_named(pair.items[0]), topology.switch_named(pair.items[1])};
    const std::span<const Cable> found = std::ranges::equal_range(all, ends_of(named), {}, ends_of);
    if (found.empty())
        pair.fail(fmt::format("no link joins switch {} and switch {}", topology.name_of(named.from),
                              topology.name_of(named.to)));
    if (pair.items.size() == 2) return found;
    const Setting& which = pair.items[2];
    if (which.ranges.empty() || which.number() < 0 || which.integer() >= std::ssize(found))
        which.fail(
            fmt::format("these switches have {}, counted from 0", counted(std::ssize(found), "cable")));
    return found.subspan(which.integer<std::size_t>(), 1);
}

}  // namespace

Wiring::Wiring(const Topology& topology) : exit(topology.nodes()), exit_port(topology.nodes()) {
    for (SwitchId at = 0; at < topology.switches(); ++at) {
        first.push_back(static_cast<LinkId>(ports.size()));
        topology.list_ports(at, ports);
        for (LinkId link = first.back(); link < ports.size(); ++link) {
            if (ports[link].kind != LinkKind::node) continue;
            exit[ports[link].to] = at;
            exit_port[ports[link].to] = link - first.back();
        }
    }
    first.push_back(static_cast<LinkId>(ports.size()));
}

/// The nth link one way between two switches shares its cable with the nth link back.
std::vector<Cable> Wiring::cables() const {
    std::vector<Cable> links;
    for (SwitchId at = 0; at + 1 < first.size(); ++at) {
        for (LinkId link = first[at]; link < first[at + 1]; ++link) {
            if (ports[link].kind != LinkKind::node)
                links.push_back({.from = at, .to = ports[link].to, .link = link});
        }
    }
    std::ranges::stable_sort(links, {}, ends_of);
    std::vector<Cable> cables;
    for (auto start = links.begin(); start != links.end();) {
        const auto end = std::find_if(start, links.end(),
                                      [&](const Cable& one) { return ends_of(one) != ends_of(*start); });
        const auto backs =
            std::find_if(start, end, [&](const Cable& one) { return one.from != start->from; });
        const auto count = std::max(backs - start, end - backs);
        for (std::ptrdiff_t which = 0; which < count; ++which) {
            Cable& cable = cables.emplace_back(start + which < backs ? start[which] : backs[which]);
            if (start + which < backs && which < end - backs) cable.back = backs[which].link;
            cable.which = static_cast<std::uint32_t>(which);
            cable.has_twin = count > 1;
        }
        start = end;
    }
    return cables;
}

bool has_failed_links(const Setting& topology) {
    const Setting* failed = topology.find("failed_links");
    return failed != nullptr && !failed->items.empty();
}

void Topology::fail_links(const Setting& failed, std::uint64_t seed) {
    std::vector<Cable> cables = Wiring{*this}.cables();
    failed_.resize(links_);
    const auto fail = [&](const Cable& cable) {
        failed_[cable.link] = failed_[cable.back.value_or(cable.link)] = true;
    };
    if (failed.form == Setting::Form::list) {
        for (const Setting& pair : failed.items)
            std::ranges::for_each(cables_named(pair, *this, cables), fail);
        return;
    }
    const Setting& count = failed["random"];
    if (count.integer() > std::ssize(cables))
        count.fail(fmt::format("there are only {} between switches", counted(std::ssize(cables), "cable")));
    Random random = Random{seed}.stream("failed links");
    for (std::uint32_t done = 0; done < count.integer<std::uint32_t>(); ++done) {
        std::swap(cables[done],
                  cables[done + random.below(static_cast<std::uint32_t>(cables.size()) - done)]);
        fail(cables[done]);
    }
}

}  // namespace weir
