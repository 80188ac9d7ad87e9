#pragma once

#include <cstddef>
#include <span>

#include "sim/kernel/fifo.hpp"
#include "weir/units.hpp"

namespace weir {

/// Events that were added in the order of their times. Those of one instant form a run, which holds their
/// time.
template <class Event>
class Line {
public:
    /// `never` if it is empty.
    [[nodiscard]] Time earliest() const { return earliest_; }
    /// Negative if it is empty.
    [[nodiscard]] Time latest() const { return latest_; }

    /// What is added from now on happens at `at`, which is after `latest()`. Something must be.
    [[gnu::always_inline]] void start_run(Time at) {
        runs_.push({at, taken_ + events_.items().size()});
        latest_ = at;
        earliest_ = std::min(earliest_, at);
    }
    Fifo<Event>& events() { return events_; }
    [[nodiscard]] std::span<const Event> pending() const { return events_.items(); }

    /// Whether the earliest run is one event, and another run follows it.
    [[nodiscard]] bool starts_with_lone_event() const {
        const std::span<const Run> runs = runs_.items();
        return runs.size() > 1 && runs[1].first == taken_ + 1;
    }

    /// Removes the earliest run, and returns its length. What `pending` gave before lasts until the next
    /// addition.
    [[gnu::always_inline]] std::size_t take_run() {
        runs_.pop(1);
        std::size_t length = events_.items().size();
        earliest_ = never;
        if (runs_.empty()) {
            latest_ = before_all;
        } else {
            length = runs_.items().front().first - taken_;
            earliest_ = runs_.items().front().at;
        }
        events_.pop(length);
        taken_ += length;
        return length;
    }

private:
    static constexpr Time before_all{-1};

    struct Run {
        Time at;
        std::size_t first;  ///< Counted over all events ever added
    };

    Time earliest_ = never;
    Time latest_ = before_all;
    std::size_t taken_ = 0;
    Fifo<Event> events_;
    Fifo<Run> runs_;
};

}  // namespace weir
