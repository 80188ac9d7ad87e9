#pragma once

#include <functional>
#include <span>
#include <tsl/robin_map.h>
#include <vector>

#include "sim/check/budget.hpp"
#include "sim/check/lanes.hpp"

namespace weir {

/// Every way that the routing can take a packet to one destination, nearest its source first.
class Ways {
public:
    using Index = std::uint32_t;
    static constexpr Index none = ~Index{0};
    /// Whether one node sends to another. Empty means that all do.
    using Pairs = std::function<bool(NodeId from, NodeId to)>;

    /// A buffer that such a packet can be in, with a state that it can have there.
    struct Spot {
        Buffer buffer = 0;
        LinkId link = 0;
        std::uint32_t state = 0;
        Index parent = none;
        std::uint32_t way = 0;  ///< Which of its parent's, or of its source's first states
        Index fan = none;       ///< None once it is delivered
    };

    /// The ways on from a switch. Spots share one if the routing answers them alike.
    struct Fan {
        Index first = 0;
        Index count = 0;
        SwitchId at = 0;
        bool is_open = false;
        bool can_fail = false;  ///< It can lead to a dead end or round in circles
    };

    Ways(const Lanes& lanes, Budget& budget);

    void explore(NodeId destination, const Pairs& pairs = {});

    /// The sources' own come first.
    [[nodiscard]] std::span<const Spot> spots() const { return spots_; }
    [[nodiscard]] std::span<const Spot> starts() const { return spots().first(starts_); }
    [[nodiscard]] std::span<const Fan> fans() const { return fans_; }
    [[nodiscard]] std::span<const Index> onward(const Fan& fan) const {
        return std::span{onward_}.subspan(fan.first, fan.count);
    }
    /// Each fan comes after those that it leads to.
    [[nodiscard]] std::span<const Index> last_first() const { return order_; }
    [[nodiscard]] NodeId source_of(const Spot& spot) const;

private:
    struct Known {
        std::uint32_t round = 0;
        Index index = none;
    };

    struct Answer {
        std::uint32_t round = 0;
        Index fan = none;
        std::vector<Hop> hops;
    };

    Index fan_from(Index spot, NodeId destination);
    Index reach(const Spot& spot);
    void put_in_order();

    const Lanes& lanes_;
    const Network& network_;
    Budget& budget_;
    std::uint32_t round_ = 0;
    std::size_t starts_ = 0;
    std::vector<Spot> spots_;
    std::vector<Fan> fans_;
    std::vector<Index> onward_;
    std::vector<Index> order_;
    std::vector<Known> first_spot_;  ///< By buffer
    tsl::robin_map<std::uint64_t, Index> other_spots_;
    std::vector<Answer> last_answer_;  ///< By switch
    std::vector<Hop> hops_;
};

}  // namespace weir
