#include <algorithm>

#include "evaluator.hpp"
#include "requests.hpp"

namespace weir {
namespace {

/// What a rank waits for before its next step has this id. Its isends and irecvs count up from 1.
constexpr std::uint32_t blocking = 0;

struct Cursor {
    Time span{};
    Time requests_span{};
    std::int64_t bytes = 0;  ///< These four are of the collective that it is in
    const Algorithm* algorithm = nullptr;
    RankId root = 0;
    std::uint32_t round = 0;
    std::uint32_t collectives = 0;
    std::uint32_t step = 0;
    std::uint32_t blocked_on = 0;
    std::uint32_t requests_out = 0;
    std::uint32_t last_request = 0;
    bool has_entered = false;  ///< Its step's `when` and `repeat` are dealt with
};

class ProgramExecution final : public Execution {
public:
    ProgramExecution(std::span<const Step> steps, RankId ranks, const PacketFormat& format)
        : steps_(steps),
          ranks_(ranks),
          largest_message_(static_cast<double>(format.payload.count) * limits::message_packets),
          cursors_(ranks) {
        for (const Step& step : steps) {
            depth_ = std::max<std::size_t>(depth_, step.counters);
            if (step.kind == Step::Kind::wait_oldest || step.kind == Step::Kind::wait_any)
                requests_.resize(ranks);
        }
        counters_.resize(depth_ * ranks);
    }

    void start(RankId rank, Issuer& issuer) override { run(rank, issuer); }

    void advance(RankId rank, std::uint32_t id, Milestone milestone, Time span, Issuer& issuer) override {
        Cursor& cursor = cursors_[rank];
        if (id == blocking || milestone == Milestone::handed_over) {
            cursor.span = std::max(cursor.span, span);
            --cursor.blocked_on;
        } else {
            cursor.requests_span = std::max(cursor.requests_span, span);
            --cursor.requests_out;
            if (!requests_.empty()) requests_[rank].complete(id, span);
        }
        if (cursor.blocked_on == 0) run(rank, issuer);
    }

    [[nodiscard]] bool awaits(RankId rank, std::uint32_t id) const override {
        const Cursor& cursor = cursors_[rank];
        if (cursor.blocked_on > 0) return id == blocking;
        return cursor.step == steps_.size() || steps_[cursor.step].kind != Step::Kind::wait_oldest ||
               id == requests_[rank].oldest();
    }

    [[nodiscard]] std::string describe(std::uint32_t site) const override {
        const Setting& action = *steps_[site].setting;
        return fmt::format("{} ({})", action.path, action.place.text());
    }

private:
    std::span<Counter> counters_of(RankId rank) {
        return std::span{counters_}.subspan(rank * depth_, depth_);
    }
    Evaluator evaluator(const Step& step, RankId rank) { return {step, rank, ranks_, counters_of(rank)}; }

    [[gnu::noinline]] void run(RankId rank, Issuer& issuer) {
        Cursor& cursor = cursors_[rank];
        while (cursor.blocked_on == 0 && cursor.step < steps_.size()) {
            const Step& step = steps_[cursor.step];
            if (!cursor.has_entered) {
                enter(rank, cursor, step);
            } else if (step.kind == Step::Kind::group) {
                ++cursor.step;
                cursor.has_entered = false;
            } else if (act(rank, cursor, step, issuer)) {
                leave(rank, cursor, true);
            } else {
                return;
            }
        }
        if (cursor.blocked_on == 0 && cursor.requests_out == 0)
            issuer.finish(std::max(cursor.span, cursor.requests_span));
    }

    void enter(RankId rank, Cursor& cursor, const Step& step) {
        const Evaluator numbers = evaluator(step, rank);
        const bool is_empty = step.kind == Step::Kind::group && step.end == cursor.step + 1;
        cursor.has_entered = !is_empty && (step.when_uses_own_counter || numbers.holds());
        if (cursor.has_entered && step.repeats) {
            counters_of(rank)[step.counters - 1] = {-1, numbers.repeats()};
            cursor.has_entered = goes_again(rank, step);
        }
        if (!cursor.has_entered) leave(rank, cursor, false);
    }

    bool goes_again(RankId rank, const Step& step) {
        if (!step.repeats) return false;
        Counter& counter = counters_of(rank)[step.counters - 1];
        for (++counter.count; counter.count < counter.limit; ++counter.count) {
            if (!step.when_uses_own_counter || evaluator(step, rank).holds()) return true;
        }
        return false;
    }

    /// Moves to the same step once more, the next one, or out of its group.
    void leave(RankId rank, Cursor& cursor, bool has_run) {
        for (;; has_run = true) {
            const Step& step = steps_[cursor.step];
            cursor.has_entered = has_run && goes_again(rank, step);
            if (cursor.has_entered) return;
            if (step.parent == Step::top || step.end < steps_[step.parent].end) {
                cursor.step = step.end;
                return;
            }
            cursor.step = step.parent;
        }
    }

    /// Returns false if the step has more to do later.
    bool act(RankId rank, Cursor& cursor, const Step& step, Issuer& issuer) {
        switch (step.kind) {
            case Step::Kind::compute:
                ++cursor.blocked_on;
                issuer.issue(
                    {.site = cursor.step, .duration = evaluator(step, rank).time(), .span = cursor.span});
                return true;
            case Step::Kind::waitall:
                if (cursor.requests_out > 0) return false;
                cursor.span = std::max(cursor.span, cursor.requests_span);
                if (!requests_.empty()) requests_[rank].clear();
                return true;
            case Step::Kind::wait_oldest:
                return requests_[rank].take_oldest(cursor.span);
            case Step::Kind::wait_any:
                return requests_[rank].take_any(cursor.span);
            case Step::Kind::collective:
                return run_collective(rank, cursor, step, issuer);
            default:
                communicate(rank, cursor, step, issuer);
                return true;
        }
    }

    void communicate(RankId rank, Cursor& cursor, const Step& step, Issuer& issuer) {
        const Evaluator numbers = evaluator(step, rank);
        const bool is_request = step.kind == Step::Kind::isend || step.kind == Step::Kind::irecv;
        const std::uint32_t id = is_request ? add_request(rank, cursor) : blocking;
        const std::optional<RankId> from =
            step.from.setting != nullptr ? numbers.peer(step.from) : std::nullopt;
        const std::optional<RankId> to = step.to.setting != nullptr ? numbers.peer(step.to) : std::nullopt;
        if (from) {
            if (!is_request) ++cursor.blocked_on;
            issuer.issue({.kind = Operation::Kind::receive,
                          .id = id,
                          .site = cursor.step,
                          .peer = *from,
                          .tag = numbers.tag(true),
                          .span = cursor.span});
        }
        if (to) {
            ++cursor.blocked_on;
            issuer.issue({.kind = Operation::Kind::send,
                          .tells_handed_over = is_request,
                          .id = id,
                          .site = cursor.step,
                          .peer = *to,
                          .tag = numbers.tag(false),
                          .size = checked_size(numbers, step, 1),
                          .span = cursor.span,
                          .protocol = step.protocol});
        }
        if (!is_request) return;
        // A request for `none` is complete at once, so that a later wait still has it to take.
        if (from || to) {
            ++cursor.requests_out;
        } else if (!requests_.empty()) {
            requests_[rank].complete(id, cursor.span);
        }
    }

    std::uint32_t add_request(RankId rank, Cursor& cursor) {
        if (!requests_.empty()) requests_[rank].add();
        ensure(++cursor.last_request != blocking, "a rank makes fewer than 2^32 requests");
        return cursor.last_request;
    }

    [[nodiscard]] Bytes checked_size(const Evaluator& numbers, const Step& step, RankId blocks) const {
        const Bytes size = numbers.size();
        if (static_cast<double>(size.count) * blocks >
            std::min(largest_message_, static_cast<double>(limits::bytes))) {
            numbers.fail(step.amount,
                         "this makes a message past the limit of 2^50 bytes, or of 2^32 packets");
        }
        return size;
    }

    void begin_collective(RankId rank, Cursor& cursor, const Step& step) {
        const Evaluator numbers = evaluator(step, rank);
        cursor.bytes = checked_size(numbers, step, step.collective->joins_blocks ? ranks_ : 1).count;
        cursor.root = numbers.root();
        const auto suits = [&](const Algorithm& algorithm) {
            return cursor.bytes <= algorithm.automatic_up_to;
        };
        cursor.algorithm = step.algorithm != nullptr
                               ? step.algorithm
                               : &*std::ranges::find_if(step.collective->algorithms, suits);
        cursor.round = 0;
        ++cursor.collectives;
    }

    bool run_collective(RankId rank, Cursor& cursor, const Step& step, Issuer& issuer) {
        if (cursor.algorithm == nullptr) begin_collective(rank, cursor, step);
        const Member member{rank >= cursor.root ? rank - cursor.root : rank + ranks_ - cursor.root, ranks_,
                            cursor.bytes};
        const auto from_root = [&](std::int64_t peer) {
            const RankId sum = static_cast<RankId>(peer) + cursor.root;
            return sum >= ranks_ ? sum - ranks_ : sum;
        };
        // Ranks that disagree on which collective this is must not match.
        const auto which = static_cast<std::uint64_t>(step.collective - collectives_.data());
        const std::uint64_t name =
            std::uint64_t{1} << 63U | std::uint64_t{cursor.collectives} << 30U | which << 26U;
        for (Round round; cursor.algorithm->round(member, cursor.round++, round);) {
            const auto tag = static_cast<Tag>(name | static_cast<std::uint64_t>(round.phase));
            if (round.from != Round::nobody) {
                ++cursor.blocked_on;
                issuer.issue({.kind = Operation::Kind::receive,
                              .site = cursor.step,
                              .peer = from_root(round.from),
                              .tag = tag,
                              .span = cursor.span});
            }
            if (round.to != Round::nobody) {
                ++cursor.blocked_on;
                issuer.issue({.kind = Operation::Kind::send,
                              .site = cursor.step,
                              .peer = from_root(round.to),
                              .tag = tag,
                              .size = {round.bytes},
                              .span = cursor.span});
            }
            if (round.waits && cursor.blocked_on > 0) return false;
        }
        cursor.algorithm = nullptr;
        return true;
    }

    std::span<const Step> steps_;
    std::span<const Collective> collectives_ = collectives();
    RankId ranks_;
    double largest_message_;
    std::size_t depth_ = 0;
    std::vector<Cursor> cursors_;
    std::vector<Counter> counters_;
    std::vector<Requests> requests_;  ///< Empty unless a step waits for one at a time
};

}  // namespace

std::unique_ptr<Execution> execute(std::span<const Step> steps, RankId ranks, const PacketFormat& format) {
    return std::make_unique<ProgramExecution>(steps, ranks, format);
}

}  // namespace weir
