#include "progress_line.hpp"

#include <unistd.h>

#include <fmt/format.h>

#include "weir/report.hpp"

namespace weir::command {

void ProgressLine::show(const Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds{200};
    if (isatty(STDERR_FILENO) == 0) return;
    fmt::print(stderr, "\r\x1b[K{}", status_line(progress));
    visible_ = true;
}

void ProgressLine::clear() {
    if (visible_) fmt::print(stderr, "\r\x1b[K");
    visible_ = false;
}

}  // namespace weir::command
