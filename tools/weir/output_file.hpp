#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace weir::command {

/// Makes Ctrl-C say what it did before it ends the program.
void explain_interrupts();

/// A file that appears whole or not at all.
class OutputFile {
public:
    /// Throws at once if the file could not be written or is one of `inputs`, and not after a long run.
    /// An empty path means that no file is wanted.
    OutputFile(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs);

    [[nodiscard]] bool is_wanted() const { return !path_.empty(); }
    void write(std::string_view text) const;

private:
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;
    bool is_stream_ = false;  ///< A pipe or a device, which cannot be replaced
};

}  // namespace weir::command
