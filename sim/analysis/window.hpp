#pragma once

#include <map>
#include <optional>
#include <vector>

#include "sim/analysis/congestion.hpp"
#include "sim/analysis/throughput.hpp"
#include "weir/run.hpp"

namespace weir {

/// The part of a run that the figures are about. It opens as it is made.
class Window {
public:
    /// `end` is `never` if it is not known yet.
    Window(Machine& machine, Time end);

    void look_for_congestion() {
        if (congestion_) congestion_->look(machine_.now());
    }
    [[nodiscard]] Time last_congestion_look() const {
        return congestion_ ? congestion_->last_look() : Time{};
    }
    /// Called often, this keeps a reading from the middle of a window whose end is not known.
    void note_progress();
    void note_middle() { middle_ = Reading{machine_}; }
    /// Traffic that stops is judged as it does, since its backlog may drain while the window lasts.
    void note_stop();
    const Reading& close();

    /// Whether an unsaturated workload has a message from the closed window that has not arrived.
    [[nodiscard]] bool has_messages_out() const;

    /// Closes the window if it is open. Uses up the machine's sources, so the run cannot go on.
    void report(Results& results, const RunOptions& options);

    [[nodiscard]] const std::vector<Saturation>& saturation() const { return saturation_; }

private:
    void report_links(Results& results, bool list_links) const;

    Machine& machine_;
    Reading start_;
    Reading middle_;
    Reading next_middle_;
    std::optional<Reading> end_;
    LinkPeriod links_;
    std::optional<CongestionWatch> congestion_;  ///< Nothing backs up on an ideal network

    std::vector<Saturation> saturation_;
    std::map<std::size_t, Saturation> at_stop_;  ///< By workload
};

/// The figures of each workload between two readings.
std::vector<WorkloadResults> workload_results(Machine& machine, const Reading& start, const Reading& end,
                                              const std::vector<Saturation>& saturation, bool list_bins);

}  // namespace weir
