#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace weir::command {

/// One line on standard error that keeps rewriting itself. Shown only on a terminal, and only once the work
/// is long.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine(ProgressLine&&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ProgressLine& operator=(ProgressLine&&) = delete;
    ~ProgressLine() { clear(); }

    /// `text` is called only when the line is due to change.
    void show(const std::function<std::string()>& text);
    void warn(const std::string& warning);

private:
    void clear();

    std::chrono::steady_clock::time_point next_ =
        std::chrono::steady_clock::now() + std::chrono::milliseconds{500};
    bool visible_ = false;
};

}  // namespace weir::command
