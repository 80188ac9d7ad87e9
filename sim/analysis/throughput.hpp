#pragma once

#include <cstdint>
#include <vector>

#include "sim/analysis/link_period.hpp"
#include "sim/messaging/machine.hpp"

namespace weir {

/// What every stream had offered and had delivered at one moment.
struct Reading {
    explicit Reading(const Machine& machine);

    Time time;
    std::vector<double> offered;
    std::vector<Receipts> received;
};

struct Saturation {
    bool saturated = false;
    std::int64_t senders = 0;  ///< That fall behind by more than their own noise
    double resolution = 0;     ///< The least overload that would have shown, as a share of the load
};

/// By workload: whether a backlog grew from `start` to `end`, by more than chance explains, and was still
/// growing after `middle`. A backlog is all that was offered and has not arrived, wherever it waits.
/// `links` is over the same period.
std::vector<Saturation> judge_saturation(const Machine& machine, const Reading& start, const Reading& middle,
                                         const Reading& end, const LinkPeriod& links);

}  // namespace weir
