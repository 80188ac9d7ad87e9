#include <algorithm>

#include <fmt/format.h>

#include "schedule.hpp"
#include "weir/limits.hpp"
#include "weir/registry.hpp"

namespace weir {
namespace {

class ScheduleExecution final : public Execution {
public:
    explicit ScheduleExecution(const Schedule& schedule) : schedule_(schedule) {
        waits_.reserve(schedule.tasks.size());
        for (const Schedule::Task& task : schedule.tasks) waits_.push_back({.needs = task.needs});
        ranks_.reserve(schedule.ranks.size());
        for (const Schedule::Range& range : schedule.ranks) ranks_.push_back({.tasks_left = range.count});
    }

    void start(RankId rank, Issuer& issuer) override {
        const Schedule::Range range = schedule_.ranks[rank];
        for (std::uint32_t task = range.first; task < range.first + range.count; ++task) {
            if (waits_[task].needs == 0) make_eligible(task);
        }
        issue_eligible(issuer);
        if (range.count == 0) issuer.finish({});
    }

    void advance(RankId rank, std::uint32_t id, Milestone milestone, Time span, Issuer& issuer) override {
        for (std::uint32_t at = schedule_.tasks[id].first_dependent;
             at < schedule_.tasks[id + 1].first_dependent; ++at) {
            const Schedule::Dependent dependent = schedule_.dependents[at];
            if (dependent.needs_only_start != (milestone == Milestone::begun)) continue;
            Wait& wait = waits_[dependent.task];
            wait.span = std::max(wait.span, span);
            if (--wait.needs == 0) make_eligible(dependent.task);
        }
        issue_eligible(issuer);
        if (milestone != Milestone::completed) return;
        ranks_[rank].span = std::max(ranks_[rank].span, span);
        if (--ranks_[rank].tasks_left == 0) issuer.finish(ranks_[rank].span);
    }

    [[nodiscard]] std::string describe(std::uint32_t site) const override {
        return fmt::format("{}:{}", *schedule_.place.source, site);
    }

private:
    struct Wait {
        Time span{};
        std::uint32_t needs = 0;
    };

    struct Rank {
        Time span{};
        std::uint32_t tasks_left = 0;
    };

    void make_eligible(std::uint32_t task) { eligible_.emplace_back(schedule_.tasks[task].kind, task); }

    void issue_eligible(Issuer& issuer) {
        if (eligible_.size() > 1) std::ranges::sort(eligible_);
        for (const auto& [kind, id] : eligible_) {
            const Schedule::Task& task = schedule_.tasks[id];
            Operation operation{.tells_begun = task.tells_begun,
                                .processor = task.processor,
                                .id = id,
                                .site = task.line,
                                .peer = task.peer,
                                .tag = task.any_tag ? any_tag : task.tag,
                                .size = {task.amount},
                                .duration = Time{task.amount},
                                .span = waits_[id].span};
            if (kind != Schedule::Kind::calc)
                operation.kind =
                    kind == Schedule::Kind::send ? Operation::Kind::send : Operation::Kind::receive;
            // A rank's next tasks usually follow in the file, and other ranks run meanwhile.
            __builtin_prefetch(&schedule_.tasks[std::min<std::size_t>(id + 2, waits_.size() - 1)]);
            __builtin_prefetch(&waits_[std::min<std::size_t>(id + 3, waits_.size() - 1)]);
            __builtin_prefetch(schedule_.dependents.data() + task.first_dependent);
            issuer.issue(operation);
        }
        eligible_.clear();
    }

    const Schedule& schedule_;
    std::vector<Wait> waits_;
    std::vector<Rank> ranks_;
    std::vector<std::pair<Schedule::Kind, std::uint32_t>> eligible_;
};

class Goal final : public RankWorkload {
public:
    Goal(const Setting& goal, const Context& context)
        : RankWorkload(context), schedule_(read_schedule(goal["file"])) {
        place(goal, context, std::ssize(schedule_.ranks), goal["file"]);
        use_wildcards(schedule_.wildcards);
        if (context.format.packets_in(schedule_.largest_message) > limits::message_packets) {
            goal["file"].fail(
                fmt::format("its largest message makes more than {} packets. Raise packet.payload",
                            limits::message_packets));
        }
    }

    [[nodiscard]] Bytes largest_message() const override { return schedule_.largest_message; }
    [[nodiscard]] std::unique_ptr<Execution> execution() const override {
        return std::make_unique<ScheduleExecution>(schedule_);
    }

    [[nodiscard]] std::string timing_doubt() const override { return unordered_pair(schedule_); }
    [[nodiscard]] std::string warning() const override {
        return schedule_.names_other_nics
                   ? "the schedule names several nics, and they all share their node's one link."
                   : "";
    }

private:
    Schedule schedule_;
};

const Registration<Workload, Goal> registration{{
    "goal",
    "A GOAL schedule, as LogGOPSim reads, under the scenario's `protocol`.",
    RankWorkload::parameters({Parameter{"file", Type::path, "The schedule, as text."}}),
}};

}  // namespace
}  // namespace weir
