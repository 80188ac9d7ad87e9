#pragma once

#include <map>
#include <mutex>

#include "sim/study/digest.hpp"
#include "sim/study/grid.hpp"

namespace weir {

/// One point of a grid, checked.
struct PlannedPoint {
    Digest scenario;  ///< Of all that decides its results but the seed
    std::int64_t first_seed = 0;
    std::vector<std::optional<double>> numbers;
    std::optional<RangeError> refusal;
    std::vector<Setting> expectations;
    std::vector<Setting> requirements;
};

/// Checks every point, without running any. Rows count from 0, point by point. Throws InputError.
class Plan {
public:
    Plan(const PointGrid& grid, unsigned jobs);

    [[nodiscard]] const PointGrid& grid() const { return grid_; }
    [[nodiscard]] const std::vector<std::string>& workloads() const { return workloads_; }
    [[nodiscard]] std::size_t seeds() const { return static_cast<std::size_t>(grid_.seeds()); }
    [[nodiscard]] std::size_t rows() const { return points_.size() * seeds(); }

    [[nodiscard]] const PlannedPoint& point_of(std::size_t row) const { return points_[row / seeds()]; }
    [[nodiscard]] std::int64_t seed_of(std::size_t row) const {
        return point_of(row).first_seed + static_cast<std::int64_t>(row % seeds());
    }
    /// The same for rows whose results must be the same.
    [[nodiscard]] Digest key_of(std::size_t row) const;
    /// "switch.buffer=4 KiB, seed 1"
    [[nodiscard]] std::string name_of(std::size_t row) const;
    /// Throws InputError if a file that the points name is not as it was.
    void check_inputs() const;

private:
    struct Input {
        Digest content;
        std::filesystem::file_time_type changed;
    };

    void add_point(std::size_t index);
    Digest digest_of_point(const Scenario& scenario);

    const PointGrid& grid_;
    std::vector<PlannedPoint> points_;
    std::vector<std::string> workloads_;  ///< Of any point

    std::mutex mutex_;
    std::map<std::filesystem::path, Input> inputs_;
    std::map<std::vector<std::string>, std::size_t> first_point_with_workloads_;
    KeyUse keys_;
    std::map<std::string, std::size_t> first_point_to_spare_;
};

/// Rows count from 0. A key that the point's kind of model does not take is left out.
Scenario scenario_at(const PointGrid& grid, std::size_t row, const std::vector<std::string>& changes = {});

}  // namespace weir
