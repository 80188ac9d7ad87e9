#pragma once

#include <vector>

#include "sim/messaging/machine.hpp"
#include "weir/trace.hpp"

namespace weir {

/// Notes what the switches' ports hold, for a Trace. Every other look is dropped whenever there are too many.
class LevelWatch final : public Watcher {
public:
    LevelWatch(Machine& machine, Trace& trace);

    void look() override;
    void finish();

private:
    struct Look {
        Time time{};
        std::vector<Flits> held;
    };

    void add_look(Time time);

    const Machine& machine_;
    Trace& trace_;
    std::vector<LinkId> ports_;
    std::size_t most_looks_;
    Time interval_;
    std::vector<Look> looks_;
};

}  // namespace weir
