#pragma once

#include <vector>

#include "sim/analysis/throughput.hpp"
#include "sim/run/driver.hpp"

namespace weir {

/// Chooses `run.warmup: auto` and `run.measure: auto` for a run of open-loop workloads.
class WarmUp {
public:
    explicit WarmUp(Driver& driver);

    /// Runs for twice as long, again and again, until the network is steady or the run has ended.
    /// Returns false if it gave up waiting.
    bool run_until_steady();
    /// For a window that opens now.
    [[nodiscard]] Time window_length() const;

private:
    struct Pulse {
        Reading reading;
        FabricCounts counts;
    };

    [[nodiscard]] Pulse pulse() const { return {Reading{machine_}, machine_.interconnect().counts()}; }
    [[nodiscard]] Time first_period() const;
    [[nodiscard]] bool is_steady(const Pulse& early, const Pulse& middle, const Pulse& late) const;
    [[nodiscard]] bool may_be_filling(const Pulse& early, const Pulse& late, const LinkPeriod& links) const;
    /// By workload, in flits a picosecond.
    [[nodiscard]] std::vector<double> delivery_rates(const Pulse& from, const Pulse& to) const;

    Driver& driver_;
    const Machine& machine_;
    std::vector<OpenLoop> demands_;
    std::vector<double> offered_rates_;
    Time first_start_ = never;
    Time last_start_{};
    Time last_stop_{};  ///< Zero if no workload stops
    Pulse recent_;
};

}  // namespace weir
