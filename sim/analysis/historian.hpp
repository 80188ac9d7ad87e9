#pragma once

#include <vector>

#include "sim/messaging/machine.hpp"
#include "weir/history.hpp"

namespace weir {

/// Keeps a History. A run's length is not known beforehand, so two frames join whenever there are too many.
class Historian final : public Watcher {
public:
    Historian(Machine& machine, Layout layout);

    void look() override;
    History finish();

private:
    void assign_cells();
    void add_frame(Time end);
    [[nodiscard]] std::vector<double> link_time_delivered() const;
    [[nodiscard]] Time length_of(std::size_t frame) const;
    void join_likest_frames();

    const Machine& machine_;
    History history_;
    Time shortest_frame_;
    std::int64_t events_at_frame_start_ = 0;
    Time frame_start_{};
    /// These two are totals at `frame_start_`.
    std::vector<LinkTimes> link_times_;
    std::vector<double> delivered_;
};

}  // namespace weir
