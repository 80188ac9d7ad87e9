#include "sim/fabric/districts.hpp"

#include <algorithm>
#include <utility>

namespace weir {

Districts::Districts(const Network& network) : of_input(network.links + network.nodes), inputs_before{0} {
    constexpr LinkId least_inputs = 512;
    constexpr LinkId most_districts = 32768;
    const auto inputs = static_cast<LinkId>(of_input.size());
    std::vector<LinkId> inputs_at(network.switches + network.nodes);
    for (LinkId input = 0; input < inputs; ++input) ++inputs_at[network.place_of(input)];

    const LinkId enough = std::max(least_inputs, inputs / most_districts + 1);
    std::vector<std::uint16_t> of_vertex;
    LinkId so_far = 0;
    for (const LinkId here : inputs_at) {
        if (so_far - inputs_before.back() >= enough) inputs_before.push_back(so_far);
        of_vertex.push_back(static_cast<std::uint16_t>(inputs_before.size() - 1));
        so_far += here;
    }
    inputs_before.push_back(so_far);
    for (LinkId input = 0; input < inputs; ++input) of_input[input] = of_vertex[network.place_of(input)];
    crowd = std::max<std::size_t>(1024, 16 * count());
}

void DistrictLists::deal(const Districts& districts, std::span<const LinkId> inputs) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    if (!dealt_) dealt_ = std::make_unique_for_overwrite<LinkId[]>(districts.of_input.size());
    ends_ = districts.inputs_before;
    // Most inputs follow one of their own district, whose end then stays in a register.
    std::uint16_t latest = 0;
    LinkId end = 0;
    for (const LinkId input : inputs) {
        if (const std::uint16_t district = districts.of_input[input]; district != latest) {
            ends_[std::exchange(latest, district)] = end;
            end = ends_[district];
        }
        dealt_[end++] = input;
    }
    ends_[latest] = end;
}

}  // namespace weir
