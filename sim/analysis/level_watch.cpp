#include "sim/analysis/level_watch.hpp"

#include <algorithm>

namespace weir {

LevelWatch::LevelWatch(Machine& machine, Trace& trace)
    : machine_(machine),
      trace_(trace),
      most_looks_(2 * std::clamp<std::size_t>(limits::trace_events / 2 / machine.network().links, 8, 2000)),
      interval_(machine.network().flit_times.front()) {
    const Network& network = machine.network();
    for (LinkId link = 0; link < network.links; ++link) {
        if (network.target[link] >= network.switches) continue;
        ports_.push_back(link);
        trace.ports.push_back({network.source[link], network.target[link]});
    }
    next_look = trace.period.from;
    machine.add_watcher(*this);
}

void LevelWatch::add_look(Time time) {
    Look& look = looks_.emplace_back(Look{time, {}});
    look.held.reserve(ports_.size());
    for (const LinkId port : ports_) look.held.push_back(machine_.fabric()->state().inputs[port].held);
}

void LevelWatch::look() {
    if (next_look > trace_.period.to) {
        next_look = never;
        return;
    }
    if (looks_.size() == most_looks_) {
        for (std::size_t index = 1; index < most_looks_ / 2; ++index)
            looks_[index] = std::move(looks_[2 * index]);
        looks_.resize(most_looks_ / 2);
        interval_ *= 2;
    }
    add_look(next_look);
    next_look += interval_;
}

void LevelWatch::finish() {
    const Time end = machine_.now();
    if (end >= trace_.period.from && end <= trace_.period.to && (looks_.empty() || looks_.back().time < end))
        add_look(end);
    std::vector<Flits> before(ports_.size());
    for (Look& look : looks_) {
        for (std::uint32_t port = 0; port < ports_.size(); ++port) {
            if (look.held[port] != before[port])
                trace_.port_levels.push_back(
                    {port, look.time, {look.held[port] * machine_.network().format.flit.count}});
        }
        before = std::move(look.held);
    }
}

}  // namespace weir
