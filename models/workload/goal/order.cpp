#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "schedule.hpp"

namespace weir {
namespace {

/// One rank's tasks, with their dependencies turned round.
class RankOrder {
public:
    RankOrder(const Schedule& schedule, Schedule::Range range)
        : schedule_(schedule), first_(range.first), needs_(range.count) {
        for (std::uint32_t task = first_; task < first_ + range.count; ++task) {
            for (const Schedule::Dependent one : dependents_of(task))
                needs_[one.task - first_].emplace_back(task, static_cast<bool>(one.needs_only_start));
        }
    }

    /// The line of a task that `task` may overtake, and that it matters to.
    std::optional<std::uint32_t> add(std::uint32_t task) {
        const Schedule::Task& own = schedule_.tasks[task];
        const bool any_peer = own.kind == Schedule::Kind::receive && schedule_.wildcards.source;
        Rivals& rivals = rivals_[{own.kind, any_peer ? 0 : own.peer, schedule_.wildcards.tag ? 0 : own.tag}];
        const auto precedes_it = [&](std::uint32_t earlier) { return precedes(earlier, task); };
        const auto overtaken = std::ranges::find_if_not(rivals.latest, precedes_it);
        if (overtaken == rivals.latest.end()) {
            rivals.before = std::exchange(rivals.latest, {task});
        } else if (are_twins(rivals.latest.front(), task) &&
                   std::ranges::all_of(rivals.before, precedes_it)) {
            rivals.latest.push_back(task);
        } else {
            return schedule_.tasks[*overtaken].line;
        }
        return std::nullopt;
    }

private:
    /// A task, and whether only its start counts.
    using Event = std::pair<std::uint32_t, bool>;

    /// Those in `latest` may swap places unnoticed. All the rest come before them.
    struct Rivals {
        std::vector<std::uint32_t> before;
        std::vector<std::uint32_t> latest;
    };

    [[nodiscard]] std::span<const Schedule::Dependent> dependents_of(std::uint32_t task) const {
        const std::uint32_t first = schedule_.tasks[task].first_dependent;
        return std::span{schedule_.dependents}.subspan(first,
                                                       schedule_.tasks[task + 1].first_dependent - first);
    }

    [[nodiscard]] bool are_twins(std::uint32_t one, std::uint32_t other) const {
        const auto looks = [&](std::uint32_t index) {
            const Schedule::Task& task = schedule_.tasks[index];
            std::set<Event> dependents;
            for (const Schedule::Dependent dependent : dependents_of(index))
                dependents.emplace(+dependent.task, static_cast<bool>(dependent.needs_only_start));
            return std::tuple{task.amount, task.peer, task.tag, static_cast<bool>(task.any_tag), dependents};
        };
        return looks(one) == looks(other);
    }

    /// Tasks that are ready together go in the file's order, so it is enough that `later` waits for all that
    /// `earlier` does. The search is kept near the two, and may say no wrongly.
    [[nodiscard]] bool precedes(std::uint32_t earlier, std::uint32_t later) const {
        constexpr std::size_t most_visited = 10'000;
        const std::vector<Event>& wanted = needs_[earlier - first_];
        const std::uint32_t lowest = wanted.empty() ? earlier : std::min(earlier, wanted.front().first);
        std::set<Event> past;
        const auto has_passed = [&](const Event& event) {
            return past.contains(event) || past.contains({event.first, false});
        };
        std::vector<std::uint32_t> frontier{later};
        for (std::size_t next = 0; !std::ranges::all_of(wanted, has_passed); ++next) {
            if (next == frontier.size() || next == most_visited) return false;
            for (const Event& event : needs_[frontier[next] - first_]) {
                if (event.first == earlier) return true;
                if (past.insert(event).second && event.first > lowest) frontier.push_back(event.first);
            }
        }
        return true;
    }

    const Schedule& schedule_;
    std::uint32_t first_;
    std::vector<std::vector<Event>> needs_;  ///< By task, in rising order
    std::map<std::tuple<Schedule::Kind, RankId, std::uint32_t>, Rivals> rivals_;
};

}  // namespace

std::string unordered_pair(const Schedule& schedule) {
    for (const Schedule::Range range : schedule.ranks) {
        RankOrder order{schedule, range};
        for (std::uint32_t task = range.first; task < range.first + range.count; ++task) {
            if (schedule.tasks[task].kind == Schedule::Kind::calc) continue;
            if (const std::optional<std::uint32_t> other = order.add(task)) {
                return fmt::format(
                    "no dependency orders the operations at lines {} and {} of {}, so timing decides what "
                    "each matches",
                    *other, schedule.tasks[task].line, *schedule.place.source);
            }
        }
    }
    return {};
}

}  // namespace weir
