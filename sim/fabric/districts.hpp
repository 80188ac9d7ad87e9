#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "sim/fabric/network.hpp"

namespace weir {

/// Neighbouring switches, or nodes, whose state fits in a near cache. All the rivals for an output are in one
/// district, so a crowded instant's links are awarded a district at a time, and their state is fetched once.
struct Districts {
    explicit Districts(const Network& network);

    [[nodiscard]] std::size_t count() const { return inputs_before.size() - 1; }

    std::vector<std::uint16_t> of_input;
    std::vector<LinkId> inputs_before;  ///< By district, and one more
    std::size_t crowd;                  ///< Fewer inputs than this are not worth dealing out
};

/// Deals a list of inputs out to their districts.
class DistrictLists {
public:
    /// Calls `visit` with each district's part of `inputs`, in which none comes twice.
    template <class Visit>
    void for_each(const Districts& districts, std::span<const LinkId> inputs, const Visit& visit) {
        deal(districts, inputs);
        for (std::size_t district = 0; district < districts.count(); ++district) {
            const LinkId first = districts.inputs_before[district];
            if (ends_[district] > first) visit(std::span{&dealt_[first], ends_[district] - first});
        }
    }

private:
    void deal(const Districts& districts, std::span<const LinkId> inputs);

    // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would touch every other partition's districts too
    std::unique_ptr<LinkId[]> dealt_;
    std::vector<LinkId> ends_;
};

}  // namespace weir
