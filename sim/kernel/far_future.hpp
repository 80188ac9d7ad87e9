#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "weir/units.hpp"

namespace weir {

/// Events beyond a Calendar's ring, by epoch: a span of 2^`shift` picoseconds. This is a radix heap, so it
/// only ever appends, and an epoch's events keep their order.
template <class Event>
class FarFuture {
public:
    explicit FarFuture(unsigned shift) : shift_(shift) {}

    /// `at` is in a later epoch than any that has been released.
    void add(Time at, Event event) {
        const auto index = static_cast<unsigned>(std::bit_width(epoch_of(at) ^ base_));
        Pile& pile = piles_[index];
        pile.events.push_back({at, event});
        pile.earliest = std::min(pile.earliest, at);
        filled_ |= std::uint64_t{1} << index;
    }

    [[nodiscard]] Time next() const { return filled_ == 0 ? never : piles_[first_filled()].earliest; }

    /// Calls `take(at, event)` with all that lies before an epoch.
    template <class Take>
    void release_before(std::uint64_t epoch, const Take& take) {
        while (filled_ != 0 && epoch_of(next()) < epoch) {
            Pile& pile = piles_[first_filled()];
            filled_ &= filled_ - 1;
            base_ = epoch_of(std::exchange(pile.earliest, never));
            for (const Timed& timed : pile.events) {
                if (epoch_of(timed.at) == base_) {
                    take(timed.at, timed.event);
                } else {
                    add(timed.at, timed.event);
                }
            }
            pile.events.clear();
            // Or else every pile would come to hold room for the largest crowd.
            if (pile.events.capacity() > kept_room) pile.events = std::vector<Timed>{};
        }
    }

    template <class Visit>
    void for_each_pending(const Visit& visit) const {
        for (const Pile& pile : piles_) {
            for (const Timed& timed : pile.events) visit(timed.event);
        }
    }

private:
    static constexpr std::size_t kept_room = 1U << 15U;

    struct Timed {
        Time at;
        Event event;
    };

    /// Of the epochs whose highest bit to differ from `base_` is the same.
    struct Pile {
        Time earliest = never;
        std::vector<Timed> events;
    };

    [[nodiscard]] std::uint64_t epoch_of(Time time) const {
        return static_cast<std::uint64_t>(time.count()) >> shift_;
    }
    [[nodiscard]] std::size_t first_filled() const {
        return static_cast<std::size_t>(std::countr_zero(filled_));
    }

    unsigned shift_;
    std::uint64_t base_ = 0;
    std::uint64_t filled_ = 0;
    std::array<Pile, 64> piles_;
};

}  // namespace weir
