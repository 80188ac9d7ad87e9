#pragma once

#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "steps.hpp"
#include "weir/limits.hpp"

namespace weir {

struct Counter {
    std::int64_t count = 0;
    std::int64_t limit = 0;
};

/// Works out one step's numbers for one rank, and refuses those that make no sense.
class Evaluator {
public:
    Evaluator(const Step& step, RankId rank, RankId ranks, std::span<const Counter> counters)
        : step_(step), rank_(rank), ranks_(ranks), counters_(counters) {}

    [[nodiscard]] bool holds() const { return value(step_.when) != 0; }
    /// Its `i` is that of the repeat around it.
    [[nodiscard]] std::int64_t repeats() const {
        return whole(step_.repeat, value(step_.repeat, step_.counters - 1), limits::whole_number, "a count");
    }

    [[nodiscard]] Time time() const {
        const double picoseconds = value(step_.amount);
        if (picoseconds < 0 || picoseconds > in_picoseconds(longest_time))
            fail(step_.amount, fmt::format("{} ps is not from 0 to 1,000,000 s", picoseconds));
        return rounded_time(picoseconds);
    }

    [[nodiscard]] Bytes size() const {
        return {whole(step_.amount, value(step_.amount), limits::bytes, "a whole number of bytes")};
    }
    [[nodiscard]] RankId root() const { return rank_in(step_.root, value(step_.root)); }

    /// Nothing for `none`.
    [[nodiscard]] std::optional<RankId> peer(const Amount& amount) const {
        const double peer = value(amount);
        if (peer == no_peer) return std::nullopt;
        return peer == wildcard && &amount == &step_.from ? any_rank : rank_in(amount, peer);
    }

    [[nodiscard]] Tag tag(bool may_be_any) const {
        const double tag = value(step_.tag);
        return tag == wildcard && may_be_any ? any_tag : whole(step_.tag, tag, limits::whole_number, "a tag");
    }

    [[noreturn]] void fail(const Amount& amount, std::string_view message) const {
        amount.setting->fail(fmt::format("for rank {}: {}", rank_, message));
    }

private:
    [[nodiscard]] double value(const Amount& amount) const { return value(amount, step_.counters); }

    [[nodiscard]] double value(const Amount& amount, std::uint32_t counters) const {
        if (!amount.varies()) return amount.value;
        std::array<double, variable::first_named + limits::nesting>
            variables;  // NOLINT(*-member-init): filled as far as it is read
        variables[variable::rank] = rank_;
        variables[variable::ranks] = ranks_;
        variables[variable::innermost] =
            counters > 0 ? static_cast<double>(counters_[counters - 1].count) : 0;
        variables[variable::none] = no_peer;
        variables[variable::any] = wildcard;
        std::size_t next = variable::first_named;
        for (const std::uint32_t counter : step_.named_counters)
            variables[next++] = static_cast<double>(counters_[counter].count);
        try {
            return amount.value * amount.setting->expression->evaluate(variables);
        } catch (const ExpressionError& error) {
            fail(amount, error.what());
        }
    }

    static std::string spelt(double value) {
        if (value == wildcard) return "'any'";
        return value == no_peer ? "'none'" : fmt::to_string(value);
    }

    [[nodiscard]] std::int64_t whole(const Amount& amount, double value, std::int64_t most,
                                     std::string_view what) const {
        if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
            fail(amount, fmt::format("{} is not {} from 0 to {}", spelt(value), what, most));
        return static_cast<std::int64_t>(value);
    }

    [[nodiscard]] RankId rank_in(const Amount& amount, double value) const {
        return static_cast<RankId>(whole(amount, value, ranks_ - std::int64_t{1}, "a rank"));
    }

    const Step& step_;
    RankId rank_;
    RankId ranks_;
    std::span<const Counter> counters_;
};

}  // namespace weir
