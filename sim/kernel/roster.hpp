#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "sim/kernel/branchless.hpp"

namespace weir {

/// A list that each of a known number of things joins at most once, so joining needs no look at its room.
template <class Id>
class Roster {
public:
    /// Memory that is never reached is never touched.
    explicit Roster(std::size_t most)
        : begin_(std::allocator<Id>{}.allocate(most + 1), Release{most + 1}), end_(begin_.get()) {}

    /// `is_listed` is the thing's own flag, which whoever takes the list clears. It takes no branch.
    [[gnu::always_inline]] void join_if(bool wanted, bool& is_listed, Id id) {
        Id* const place = end_;
        *place = id;
        end_ = place + static_cast<std::ptrdiff_t>(both(wanted, !is_listed));
        is_listed = either(wanted, is_listed);
    }

    [[nodiscard]] bool empty() const { return end_ == begin_.get(); }
    [[nodiscard]] std::span<Id> items() const { return {begin_.get(), end_}; }
    /// Empties it. The items last until something joins.
    std::span<Id> take_all() { return {begin_.get(), std::exchange(end_, begin_.get())}; }

private:
    struct Release {
        std::size_t size;
        void operator()(Id* first) const { std::allocator<Id>{}.deallocate(first, size); }
    };

    std::unique_ptr<Id, Release> begin_;
    Id* end_;
};

}  // namespace weir
