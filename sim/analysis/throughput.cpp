#include "sim/analysis/throughput.hpp"

#include <algorithm>
#include <cmath>

namespace weir {
namespace {

/// In flits.
struct Growth {
    double offered = 0;
    double overall = 0;
    double lately = 0;

    /// A backlog that is not growing wanders by no more than the offered traffic does: about the square root
    /// of the number of clumps.
    [[nodiscard]] bool is_real(double clump_flits, double late_share) const {
        constexpr double deviations = 3;
        constexpr double least_share = 0.002;
        const double threshold =
            std::max(deviations * std::sqrt(offered * clump_flits), least_share * offered);
        return offered > 0 && overall > threshold && lately > threshold * late_share / 2;
    }
};

}  // namespace

Reading::Reading(const Machine& machine) : time(machine.now()), received(machine.receipts()) {
    offered.reserve(received.size());
    for (const Stream& stream : machine.streams().all)
        offered.push_back(machine.streams().offered_flits(stream, time));
}

std::vector<Saturation> judge_saturation(const Streams& streams, const Reading& start, const Reading& middle,
                                         const Reading& end) {
    std::vector<Saturation> verdicts(streams.workloads.size());
    if (end.time == start.time) return verdicts;
    const double late_share = in_picoseconds(end.time - middle.time) / in_picoseconds(end.time - start.time);
    std::vector<Growth> totals(verdicts.size());
    for (std::size_t index = 0; index < streams.all.size(); ++index) {
        const std::uint32_t workload = streams.all[index].workload;
        const std::optional<OpenLoop>& demand = streams.workloads[workload].open_loop;
        if (!demand) continue;
        const auto backlog = [&](const Reading& reading) {
            return reading.offered[index] - static_cast<double>(reading.received[index].flits);
        };
        const Growth growth{end.offered[index] - start.offered[index], backlog(end) - backlog(start),
                            backlog(end) - backlog(middle)};
        if (demand->backlogged || growth.is_real(demand->clump_flits, late_share))
            ++verdicts[workload].senders;
        Growth& total = totals[workload];
        total = {total.offered + growth.offered, total.overall + growth.overall,
                 total.lately + growth.lately};
    }
    for (std::size_t workload = 0; workload < verdicts.size(); ++workload) {
        const std::optional<OpenLoop>& demand = streams.workloads[workload].open_loop;
        // A slight overload that all senders share shows in their sum long before it does in any one.
        verdicts[workload].saturated = demand && (verdicts[workload].senders > 0 ||
                                                  totals[workload].is_real(demand->clump_flits, late_share));
    }
    return verdicts;
}

}  // namespace weir
