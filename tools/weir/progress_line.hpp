#pragma once

#include <chrono>

#include "weir/run.hpp"

namespace weir::command {

/// One line on standard error that keeps rewriting itself. Shown only on a terminal, and only once a run is
/// long.
class ProgressLine {
public:
    void show(const Progress& progress);
    void clear();

private:
    std::chrono::steady_clock::time_point next_ =
        std::chrono::steady_clock::now() + std::chrono::milliseconds{500};
    bool visible_ = false;
};

}  // namespace weir::command
