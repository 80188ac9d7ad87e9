#include "weir/output_file.hpp"

#include <cerrno>
#include <csignal>
#include <fstream>
#include <random>
#include <system_error>
#include <unistd.h>

#include <fmt/format.h>

#include "weir/error.hpp"

namespace weir {
namespace {

namespace fs = std::filesystem;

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

void cannot_write(const fs::path& file, int error) {
    throw std::system_error(error, std::generic_category(), fmt::format("cannot write '{}'", file.string()));
}

std::string unique_name() {
    std::random_device chance;
    return fmt::format("{:08x}{:08x}", chance(), chance());
}

OutputFile::OutputFile(const fs::path& path, const std::vector<fs::path>& inputs) : path_(path) {
    if (!is_wanted()) return;
    if (fs::is_directory(path)) cannot_write(path_, EISDIR);
    is_stream_ = fs::is_other(path) || path == "/dev/stdout" || path == "/dev/stderr";
    if (is_stream_) return;
    path_ = fs::weakly_canonical(fs::absolute(path));
    for (const fs::path& input : inputs) {
        if (std::error_code missing; fs::equivalent(path, input, missing)) {
            throw InputError(fmt::format("'{}' is an input, and would be overwritten", path.string()));
        }
    }
    if (access(path_.parent_path().c_str(), W_OK) != 0) cannot_write(path_, errno);
    if (fs::exists(path_) && access(path_.c_str(), W_OK) != 0) cannot_write(path_, errno);
}

void OutputFile::write(std::string_view text) const {
    if (is_stream_) {
        if (!write_all(path_, text, std::ios::app)) cannot_write(path_, errno);
        return;
    }
    const Uninterrupted uninterrupted;
    const fs::path draft = fmt::format("{}.{}.tmp", path_.string(), unique_name());
    if (!write_all(draft, text, std::ios::trunc) || std::rename(draft.c_str(), path_.c_str()) != 0) {
        const int error = errno;
        fs::remove(draft);
        cannot_write(path_, error);
    }
}

}  // namespace weir
