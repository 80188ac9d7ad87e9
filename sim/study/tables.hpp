#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sim/report/json.hpp"
#include "sim/study/plan.hpp"

namespace weir {

/// Turns a sweep's rows into results.csv, summary.csv and the points of its SweepResults.
class Tables {
public:
    Tables(const Plan& plan, SweepResults& results);

    /// In order.
    void add_row(const Json& run);

    [[nodiscard]] const std::string& results_csv() const { return results_csv_; }
    [[nodiscard]] const std::string& summary_csv() const { return summary_csv_; }

private:
    struct Column {
        std::string path;
        std::optional<std::size_t> figure;
    };

    void add_columns(const Json& json, const std::string& path);
    void write_headers();
    void gather(const Json& json, std::string& path);
    void note_in_point(const Json& run, bool meets_requirements);
    void end_point();
    [[nodiscard]] std::string typed_cells() const;
    [[nodiscard]] std::string number_cells() const;

    const Plan& plan_;
    SweepResults& results_;
    bool has_expectations_ = false;
    std::size_t row_ = 0;
    std::vector<Column> columns_;
    std::unordered_map<std::string, std::size_t> column_of_;
    std::vector<const Json*> cells_;
    std::vector<std::vector<double>> samples_;  ///< By figure, for the point in hand
    std::string results_csv_;
    std::string summary_csv_;
};

/// The criteria that a row fails, as sentences. An invalid one fails if there are any.
std::vector<std::string> failures_of(const std::vector<Setting>& criteria, const Json& run);

/// For each axis that is a buffer.
std::vector<Recommendation> recommend(const SweepResults& results);

}  // namespace weir
