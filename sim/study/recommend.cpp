#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "sim/study/tables.hpp"

namespace weir {
namespace {

using Line = std::vector<const SweepPoint*>;

bool is_buffer(const SweepAxis& axis) {
    return !axis.unit.empty() && axis.key.find("buffer", axis.key.rfind('.') + 1) != std::string::npos;
}

/// By workload: a finite one's speed is one over its time, and an open-loop one's what is accepted.
std::vector<double> speeds_of(const SweepResults& results, const SweepPoint& point) {
    std::vector<double> speeds;
    for (std::size_t figure = 0; figure < results.figures.size(); ++figure) {
        const std::string& path = results.figures[figure];
        const double mean = point.figures[figure].mean;
        if (path.ends_with(".accepted")) speeds.push_back(mean);
        if (path.ends_with(".finish_ns") && !std::isnan(mean)) speeds.back() = 1 / mean;
    }
    return speeds;
}

std::vector<bool> close_to_best(const SweepResults& results, const Line& line) {
    constexpr double close = 0.99;
    std::vector<double> best = speeds_of(results, *line.front());
    std::ranges::fill(best, 0);
    for (const SweepPoint* point : line) {
        if (point->outcome == "completed")
            std::ranges::transform(best, speeds_of(results, *point), best.begin(),
                                   [](double one, double other) { return std::fmax(one, other); });
    }
    std::vector<bool> verdicts;
    for (const SweepPoint* point : line) {
        const auto is_close = [](double speed, double fastest) {
            return std::isnan(speed) || speed >= close * fastest;
        };
        verdicts.push_back(point->outcome == "completed" &&
                           std::ranges::equal(speeds_of(results, *point), best, is_close));
    }
    return verdicts;
}

Recommendation recommend_along(const SweepResults& results, std::size_t axis, Line line) {
    const SweepAxis& buffer = results.axes[axis];
    Recommendation advice{buffer.key, {}, std::nullopt, {}};
    for (std::size_t other = 0; other < results.axes.size(); ++other) {
        if (results.axes[other].dimension == buffer.dimension) continue;
        advice.where += fmt::format("{}{}={}", advice.where.empty() ? "" : ", ", results.axes[other].key,
                                    results.axes[other].values[line.front()->values[other]]);
    }
    std::ranges::stable_sort(
        line, {}, [&](const SweepPoint* point) { return point->numbers[axis].value_or(HUGE_VAL); });
    std::vector<bool> will_do = close_to_best(results, line);
    for (std::size_t at = 0; !results.requirements.empty() && at < line.size(); ++at)
        will_do[at] = line[at]->meets_requirements;
    const auto first = std::ranges::find(will_do, true);
    if (first == will_do.end()) return advice;
    const auto value_at = [&](auto place) {
        return buffer.values[line[static_cast<std::size_t>(place - will_do.begin())]->values[axis]];
    };
    advice.value = value_at(first);
    if (const auto relapse = std::find(first, will_do.end(), false); relapse != will_do.end()) {
        advice.doubt = fmt::format("though {} falls short", value_at(relapse));
    } else if (first + 1 == will_do.end() && results.requirements.empty()) {
        advice.doubt = "the largest tried, so more may help";
    } else if (first == will_do.begin()) {
        advice.doubt = "the smallest tried, so less may do";
    }
    return advice;
}

}  // namespace

std::vector<Recommendation> recommend(const SweepResults& results) {
    std::vector<Recommendation> all;
    for (std::size_t axis = 0; axis < results.axes.size(); ++axis) {
        const SweepAxis& buffer = results.axes[axis];
        const auto moves_only_buffers = [&](const SweepAxis& other) {
            return other.dimension != buffer.dimension || is_buffer(other);
        };
        if (buffer.values.size() < 2 || !std::ranges::all_of(results.axes, moves_only_buffers)) continue;
        std::map<std::vector<std::size_t>, Line> lines;
        for (const SweepPoint& point : results.points) {
            std::vector<std::size_t> others = point.values;
            for (std::size_t other = 0; other < others.size(); ++other) {
                if (results.axes[other].dimension == buffer.dimension) others[other] = 0;
            }
            lines[others].push_back(&point);
        }
        for (const auto& line : lines) all.push_back(recommend_along(results, axis, line.second));
    }
    return all;
}

}  // namespace weir
