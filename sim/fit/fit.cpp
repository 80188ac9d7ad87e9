#include "weir/fit.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "weir/error.hpp"

// Errors are relative throughout, or the largest sizes would decide everything.
namespace weir {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

double bytes_of(const Measurement& point) { return static_cast<double>(point.size.count); }

/// Least squares over three coefficients, of which none may be negative.
class LeastSquares {
public:
    struct Solution {
        Eigen::Vector3d coefficients = Eigen::Vector3d::Zero();
        double squared_error = infinite;
    };

    /// The model for this point is alpha + slope x size, and a step more if it `is_past_step`.
    void add(const Measurement& point, bool is_past_step = false, double weight = 1) {
        const Eigen::Vector3d row =
            Eigen::Vector3d{1, bytes_of(point), is_past_step ? 1.0 : 0.0} / point.nanoseconds;
        normal_ += weight * row * row.transpose();
        right_ += weight * row;
        weight_ += weight;
    }

    /// The best solution is the free one over some subset of the coefficients.
    [[nodiscard]] Solution solve() const {
        Solution best;
        for (unsigned subset = 1; subset < (normal_(2, 2) > 0 ? 8U : 4U); ++subset) {
            Eigen::Vector3d scale;
            for (Eigen::Index at = 0; at < 3; ++at)
                scale(at) =
                    (subset >> at & 1U) != 0 && normal_(at, at) > 0 ? 1 / std::sqrt(normal_(at, at)) : 0;
            const Eigen::Matrix3d scaled = scale.asDiagonal() * normal_ * scale.asDiagonal();
            const Eigen::Vector3d found = scale.cwiseProduct(scaled.ldlt().solve(scale.cwiseProduct(right_)));
            const double error = std::max(weight_ - 2 * found.dot(right_) + found.dot(normal_ * found), 0.0);
            if (found.minCoeff() >= 0 && error < best.squared_error - 1e-12) best = {found, error};
        }
        return best;
    }

private:
    Eigen::Matrix3d normal_ = Eigen::Matrix3d::Zero();
    Eigen::Vector3d right_ = Eigen::Vector3d::Zero();
    double weight_ = 0;
};

/// Repeats of one size count as their median.
std::vector<Measurement> one_for_each_size(std::vector<Measurement> all) {
    std::ranges::sort(all, {},
                      [](const Measurement& point) { return std::pair{point.size, point.nanoseconds}; });
    std::vector<Measurement> points;
    for (auto first = all.begin(); first != all.end();) {
        const auto end = std::ranges::upper_bound(all, first->size, {}, &Measurement::size);
        points.push_back(first[(end - first - 1) / 2]);
        first = end;
    }
    return points;
}

/// A protocol's step stays up. A time that stands well clear of both its neighbours, the same way, is an
/// accident.
void set_outliers_aside(const std::vector<Measurement>& points, Fit& fit) {
    constexpr double clear = 1.3;
    for (std::size_t at = 0; at < points.size(); ++at) {
        const double time = points[at].nanoseconds;
        bool is_outlier = false;
        if (at + 2 < points.size() && fit.points.empty()) {
            is_outlier = time > clear * std::max(points[at + 1].nanoseconds, points[at + 2].nanoseconds);
        } else if (at + 1 < points.size() && !fit.points.empty()) {
            const auto [lower, higher] =
                std::minmax(fit.points.back().nanoseconds, points[at + 1].nanoseconds);
            is_outlier = time > clear * higher || clear * time < lower;
        }
        (is_outlier ? fit.outliers : fit.points).push_back(points[at]);
    }
}

/// The best cut into each number of pieces, by dynamic programming. Schwarz's criterion then picks the
/// number.
std::vector<Segment> segments_of(std::span<const Measurement> points) {
    constexpr std::size_t most_pieces = 8;
    constexpr std::size_t fewest_points = 3;
    constexpr double least_noise = 0.02;
    struct Cut {
        double squared_error = infinite;
        std::size_t first = 0;
        Eigen::Vector3d line = Eigen::Vector3d::Zero();
    };
    const std::size_t count = points.size();
    std::vector best(most_pieces + 1, std::vector<Cut>(count + 1));
    best[0][0].squared_error = 0;
    for (std::size_t first = 0; first < count; ++first) {
        LeastSquares squares;
        for (std::size_t end = first + 1; end <= count; ++end) {
            squares.add(points[end - 1]);
            if (end - first < std::min(fewest_points, count)) continue;
            const LeastSquares::Solution line = squares.solve();
            for (std::size_t pieces = 1; pieces <= most_pieces; ++pieces) {
                const double error = best[pieces - 1][first].squared_error + line.squared_error;
                if (error < best[pieces][end].squared_error)
                    best[pieces][end] = {error, first, line.coefficients};
            }
        }
    }
    const auto score = [&, samples = static_cast<double>(count)](std::size_t pieces) {
        return samples * std::log(best[pieces][count].squared_error / samples + least_noise * least_noise) +
               3 * static_cast<double>(pieces) * std::log(samples);
    };
    std::size_t pieces = 1;
    for (std::size_t more = 2; more <= most_pieces; ++more)
        pieces = score(more) < score(pieces) ? more : pieces;

    std::vector<Segment> segments(pieces);
    for (std::size_t end = count; pieces > 0; --pieces) {
        const Cut& cut = best[pieces][end];
        segments[pieces - 1] = {points[cut.first].size, points[end - 1].size, cut.line(0), cut.line(1)};
        end = cut.first;
    }
    return segments;
}

/// With an even count of sizes, either of the middle two may be called the median.
bool is_median(std::size_t at, std::size_t count) { return at == count / 2 || at == (count - 1) / 2; }

template <class Model>
FitErrors errors_of(std::span<const Measurement> points, const Model& predicted_ns) {
    FitErrors errors;
    std::vector<double> all;
    for (const Measurement& point : points) {
        const double error = std::abs(predicted_ns(point) / point.nanoseconds - 1);
        if (is_median(all.size(), points.size()))
            errors.at_median_size = std::max(errors.at_median_size, error);
        all.push_back(error);
    }
    std::ranges::sort(all);
    return {all[all.size() / 2], all.back(), errors.at_median_size};
}

/// The step comes before `points[step]`, or nowhere if that is the end.
Calibration calibration_for(std::span<const Measurement> points, std::size_t step, double median_weight,
                            double& squared_error) {
    LeastSquares squares;
    for (std::size_t at = 0; at < points.size(); ++at)
        squares.add(points[at], at >= step, is_median(at, points.size()) ? median_weight : 1);
    const LeastSquares::Solution solution = squares.solve();
    squared_error = solution.squared_error;
    const Eigen::Vector3d& found = solution.coefficients;
    return {found(0),
            found(0) + found(2),
            found(1),
            found(2) > 0 ? std::optional{points[step - 1].size} : std::nullopt,
            points[points.size() / 2],
            {}};
}

/// One step cannot follow every bend of a real curve, so the middle sizes count for more until they are met.
Calibration calibrate(std::span<const Measurement> points) {
    constexpr double close_enough = 0.1;
    constexpr int most_doublings = 20;
    Calibration best;
    for (int doublings = 0; doublings <= most_doublings; ++doublings) {
        double least = infinite;
        for (std::size_t step = points.size(); step > 0; --step) {
            double error = 0;
            const Calibration tried = calibration_for(points, step, std::exp2(doublings), error);
            if (error < 0.999 * least - 1e-9) std::tie(least, best) = std::pair{error, tried};
        }
        best.errors = errors_of(points, [&](const Measurement& point) {
            return (point.size <= best.eager_limit.value_or(point.size) ? best.eager_alpha_ns
                                                                        : best.rendezvous_alpha_ns) +
                   best.ns_a_byte * bytes_of(point);
        });
        if (best.errors.at_median_size <= close_enough) break;
    }
    return best;
}

}  // namespace

Fit fit(std::vector<Measurement> measurements) {
    const std::vector<Measurement> points = one_for_each_size(std::move(measurements));
    if (points.size() < 2) throw InputError("a fit needs times for at least two sizes");
    Fit result;
    set_outliers_aside(points, result);
    result.segments = segments_of(result.points);
    result.errors = errors_of(result.points, [&](const Measurement& point) {
        const Segment& segment = *std::ranges::lower_bound(result.segments, point.size, {}, &Segment::last);
        return segment.alpha_ns + segment.ns_a_byte * bytes_of(point);
    });
    result.calibration = calibrate(result.points);
    return result;
}

}  // namespace weir
