#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "weir/units.hpp"

namespace weir {

/// One rank's isends and irecvs, for a program that waits for them one at a time. Ids count up from 1.
class Requests {
public:
    void add() { spans_.push_back(pending); }

    void complete(std::uint32_t id, Time span) {
        spans_[id - first_id_] = span;
        completed_.push_back(id);
    }

    [[nodiscard]] std::uint32_t oldest() const { return first_id_ + static_cast<std::uint32_t>(front_); }

    /// These return false if the rank must wait. With no request at all, there is nothing to wait for.
    bool take_oldest(Time& span) {
        if (front_ == spans_.size()) return true;
        if (spans_[front_] == pending) return false;
        take(front_, span);
        return true;
    }

    bool take_any(Time& span) {
        for (; next_completed_ < completed_.size(); ++next_completed_) {
            const std::size_t at = completed_[next_completed_] - first_id_;
            if (spans_[at] == taken) continue;
            take(at, span);
            return true;
        }
        return front_ == spans_.size();
    }

    void clear() {
        first_id_ += static_cast<std::uint32_t>(spans_.size());
        spans_.clear();
        completed_.clear();
        front_ = next_completed_ = 0;
    }

private:
    static constexpr Time pending{-1};
    static constexpr Time taken{-2};

    void take(std::size_t at, Time& span) {
        span = std::max(span, spans_[at]);
        spans_[at] = taken;
        while (front_ < spans_.size() && spans_[front_] == taken) ++front_;
        constexpr std::size_t worth_dropping = 64;
        if (front_ < worth_dropping || 2 * front_ < spans_.size()) return;
        std::erase_if(completed_, [&](std::uint32_t id) { return spans_[id - first_id_] == taken; });
        spans_.erase(spans_.begin(), spans_.begin() + static_cast<std::ptrdiff_t>(front_));
        first_id_ += static_cast<std::uint32_t>(front_);
        front_ = next_completed_ = 0;
    }

    std::vector<Time> spans_;
    std::vector<std::uint32_t> completed_;
    std::uint32_t first_id_ = 1;
    std::size_t front_ = 0;
    std::size_t next_completed_ = 0;
};

}  // namespace weir
