#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// A file that appears whole or not at all.
class OutputFile {
public:
    /// Throws at once if the file could not be written or is one of `inputs`, and not after a long run.
    /// An empty path means that no file is wanted.
    explicit OutputFile(const std::filesystem::path& path,
                        const std::vector<std::filesystem::path>& inputs = {});

    [[nodiscard]] bool is_wanted() const { return !path_.empty(); }
    void write(std::string_view text) const;

private:
    std::filesystem::path path_;
    bool is_stream_ = false;  ///< A pipe or a device, which cannot be replaced
};

/// Throws std::system_error.
[[noreturn]] void cannot_write(const std::filesystem::path& file, int error);
/// Differs between processes, even on machines that share a folder.
std::string unique_name();

}  // namespace weir
