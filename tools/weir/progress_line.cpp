#include "progress_line.hpp"

#include <unistd.h>

#include <fmt/format.h>

namespace weir::command {

void ProgressLine::show(const std::function<std::string()>& text) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds{200};
    if (isatty(STDERR_FILENO) == 0) return;
    fmt::print(stderr, "\r\x1b[K{}", text());
    visible_ = true;
}

void ProgressLine::warn(const std::string& warning) {
    clear();
    fmt::print(stderr, "warning: {}\n", warning);
}

void ProgressLine::clear() {
    if (visible_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
    visible_ = false;
}

}  // namespace weir::command
