#include "output_file.hpp"

#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>
#include <unistd.h>

#include <fmt/format.h>

#include "weir/error.hpp"

namespace weir::command {
namespace {

namespace fs = std::filesystem;

extern "C" void on_interrupt(int signal) {
    constexpr std::string_view message = "\nInterrupted. No file is left half written.\n";
    [[maybe_unused]] const auto written = ::write(STDERR_FILENO, message.data(), message.size());
    // Dying of the signal, and not by exit, lets a calling script stop too.
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
}

/// Holds signals back while it lives.
class Uninterrupted {
public:
    Uninterrupted() {
        sigset_t all{};
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before_);
    }
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted(Uninterrupted&&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    Uninterrupted& operator=(Uninterrupted&&) = delete;
    ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

bool write_all(const fs::path& path, std::string_view text, std::ios::openmode mode) {
    std::ofstream file{path, std::ios::binary | mode};
    file << text;
    file.close();
    return !file.fail();
}

}  // namespace

void explain_interrupts() {
    for (const int signal : {SIGINT, SIGTERM}) {
        // A job that a shell started with the signal ignored goes on ignoring it.
        if (std::signal(signal, on_interrupt) == SIG_IGN) static_cast<void>(std::signal(signal, SIG_IGN));
    }
}

OutputFile::OutputFile(const fs::path& path, const std::vector<fs::path>& inputs) : path_(path) {
    if (!is_wanted()) return;
    if (fs::is_directory(path)) fail(EISDIR);
    is_stream_ = fs::is_other(path) || path == "/dev/stdout" || path == "/dev/stderr";
    if (is_stream_) return;
    path_ = fs::weakly_canonical(fs::absolute(path));
    for (const fs::path& input : inputs) {
        if (std::error_code missing; fs::equivalent(path, input, missing)) {
            throw InputError(fmt::format("'{}' is an input, and would be overwritten", path.string()));
        }
    }
    if (access(path_.parent_path().c_str(), W_OK) != 0) fail(errno);
    if (fs::exists(path_) && access(path_.c_str(), W_OK) != 0) fail(errno);
}

void OutputFile::fail(int error) const {
    throw std::system_error(error, std::generic_category(), fmt::format("cannot write '{}'", path_.string()));
}

void OutputFile::write(std::string_view text) const {
    if (is_stream_) {
        if (!write_all(path_, text, std::ios::app)) fail(errno);
        return;
    }
    const Uninterrupted uninterrupted;
    const fs::path draft = fmt::format("{}.{}.tmp", path_.string(), getpid());
    if (!write_all(draft, text, std::ios::trunc) || std::rename(draft.c_str(), path_.c_str()) != 0) {
        const int error = errno;
        fs::remove(draft);
        fail(error);
    }
}

}  // namespace weir::command
