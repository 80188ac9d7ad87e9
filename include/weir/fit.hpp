#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "weir/units.hpp"

// The model time = alpha + size / beta, fitted to ping-pong times.
namespace weir {

/// One way, which is half a round trip.
struct Measurement {
    Bytes size;
    double nanoseconds = 0;
};

/// Each is a share of the measured time.
struct FitErrors {
    double median = 0;
    double worst = 0;
    double at_median_size = 0;
};

struct Segment {
    Bytes first;
    Bytes last;
    double alpha_ns = 0;
    double ns_a_byte = 0;

    /// Nothing if its times do not grow with size.
    [[nodiscard]] std::optional<double> beta() const {
        return ns_a_byte > 0 ? std::optional{1e9 / ns_a_byte} : std::nullopt;
    }
};

/// The ideal machine under `hybrid` that comes closest: one bandwidth, and one step up in alpha.
struct Calibration {
    double eager_alpha_ns = 0;
    double rendezvous_alpha_ns = 0;
    double ns_a_byte = 0;
    std::optional<Bytes> eager_limit;
    Measurement median;
    FitErrors errors;
};

struct Fit {
    std::vector<Segment> segments;
    std::vector<Measurement> points;  ///< One for each size, in rising order, less the outliers
    std::vector<Measurement> outliers;
    FitErrors errors;
    Calibration calibration;

    [[nodiscard]] double alpha_ns() const { return segments.front().alpha_ns; }
    [[nodiscard]] std::optional<double> beta() const { return segments.back().beta(); }
    [[nodiscard]] std::optional<double> crossover_bytes() const {
        const std::optional<double> rate = beta();
        return rate ? std::optional{alpha_ns() * *rate / 1e9} : std::nullopt;
    }
};

/// From `osu_latency`, IMB PingPong, NetPIPE or CSV. These three throw InputError.
std::vector<Measurement> read_measurements(const std::filesystem::path& file);
/// Runs a ping-pong between nodes 0 and 1 of a scenario's machine, in place of its workloads.
std::vector<Measurement> measure_machine(const std::filesystem::path& scenario,
                                         const std::vector<std::string>& changes = {});
Fit fit(std::vector<Measurement> measurements);

std::string summary(const Fit& fit);
std::string json_text(const Fit& fit);
std::string html_report(const Fit& fit, const std::string& title);
/// A ping-pong on the calibrated machine, as YAML.
std::string calibrated_scenario(const Fit& fit);

}  // namespace weir
