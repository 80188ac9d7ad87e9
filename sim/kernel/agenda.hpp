#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "sim/kernel/branchless.hpp"
#include "sim/kernel/calendar.hpp"
#include "sim/kernel/fifo.hpp"

namespace weir {

/// Future events by kind. Most events of one kind have the same delay, and so are scheduled in the order of
/// their times. Those join a line, which needs no sorting and is handled in one tight loop. The strays go to a
/// Calendar, as do all of a kind that is numbered `lines` or higher.
template <class Kind, std::size_t lines, class Event>
class Agenda {
public:
    struct Entry {
        Time at;
        Event event;
    };

    struct Stray {
        Event event;
        Kind kind;
    };

    /// `step` is the shortest delay that is common.
    explicit Agenda(Time step) : strays_(step) { earliest_.fill(never); }

    /// `at` is no earlier than the last instant taken.
    [[gnu::always_inline]] void schedule_if(bool wanted, Kind kind, Time at, Event event) {
        const auto line = static_cast<std::size_t>(kind);
        if (line >= lines || both(wanted, at < latest_[line])) [[unlikely]] {
            if (wanted) schedule_stray(kind, at, event);
            return;
        }
        lines_[line].push_if(wanted, {at, event});
        latest_[line] = select(wanted, at, latest_[line]);
        earliest_[line] = std::min(earliest_[line], select(wanted, at, never));
    }
    [[gnu::always_inline]] void schedule(Kind kind, Time at, Event event) { schedule_if(true, kind, at, event); }

    /// `never` if nothing is scheduled.
    [[nodiscard]] Time next() const {
        Time next = strays_.next();
#pragma GCC unroll 16
        for (const Time earliest : earliest_) next = std::min(next, earliest);
        return next;
    }

    [[nodiscard]] bool is_due(Kind kind, Time now) const { return earliest_[static_cast<std::size_t>(kind)] == now; }

    /// Calls `apply(line, index)` for each entry that is due, and returns how many were. There must be one.
    /// `apply` may look further along the line, and may schedule events of other kinds.
    template <class Apply>
    [[gnu::always_inline]] std::size_t take_line(Kind kind, Time now, const Apply& apply) {
        const auto line = static_cast<std::size_t>(kind);
        const std::span<const Entry> entries = lines_[line].items();
        std::size_t taken = 0;
        Time next = now;
        while (next == now) {
            apply(entries, taken++);
            next = taken < entries.size() ? entries[taken].at : never;
        }
        lines_[line].pop(taken);
        earliest_[line] = next;
        return taken;
    }

    template <class Apply, class Foresee>
    void take_strays(Time now, const Apply& apply, const Foresee& foresee) {
        if (strays_.next() == now) strays_.take(apply, foresee);
    }

    /// Calls `visit(kind, event)`.
    template <class Visit>
    void for_each_pending(const Visit& visit) const {
        strays_.for_each_pending([&](const Stray& stray) { visit(stray.kind, stray.event); });
        for (std::size_t line = 0; line < lines; ++line) {
            for (const Entry& entry : lines_[line].items()) visit(static_cast<Kind>(line), entry.event);
        }
    }

private:
    [[gnu::noinline]] void schedule_stray(Kind kind, Time at, Event event) { strays_.schedule(at, {event, kind}); }

    std::array<Time, lines> earliest_{};
    std::array<Time, lines> latest_{};
    std::array<Fifo<Entry>, lines> lines_;
    Calendar<Stray> strays_;
};

}  // namespace weir
