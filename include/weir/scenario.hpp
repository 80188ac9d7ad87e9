#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "weir/setting.hpp"

namespace weir {

/// A scenario whose keys, types and units have been checked. What depends on the network, such as
/// whether a node exists, is checked when it runs. Both throw InputError.
class Scenario {
public:
    /// Each change is KEY=VALUE: a dotted path and a YAML value.
    static Scenario load(const std::filesystem::path& file, const std::vector<std::string>& changes = {});
    /// `file` names the text in errors, and anchors its relative paths.
    static Scenario parse(std::string_view text, const std::filesystem::path& file = "scenario",
                          const std::vector<std::string>& changes = {});

    [[nodiscard]] const Setting& settings() const { return settings_; }

    /// Those that it names, and last its own.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

    /// Here a packet is one full payload.
    [[nodiscard]] Units units() const;
    /// Reads a time as the scenario would. `name` stands for the text in errors.
    [[nodiscard]] Time time(std::string_view text, std::string_view name) const;

private:
    friend class Document;

    Scenario() = default;

    Setting settings_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace weir
