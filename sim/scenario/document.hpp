#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/checker.hpp"
#include "weir/scenario.hpp"

namespace weir {

/// A scenario as it was written, from which studies make many. Copies share their values.
class Document {
public:
    Document(std::string_view text, std::filesystem::path file, const std::vector<std::string>& changes);
    static std::string text_of(const std::filesystem::path& file);

    [[nodiscard]] const Value& root() const { return *root_; }
    [[nodiscard]] Document with(std::string_view path, SharedValue value, const Place& blamed) const;
    [[nodiscard]] Document with(const std::vector<std::string>& changes) const;
    [[nodiscard]] Document with_seed(std::int64_t seed) const;
    [[nodiscard]] Document without(std::string_view section) const;

    /// One that knows the params.
    [[nodiscard]] Checker checker(KeyUse* use = nullptr) const;
    /// Checks one top-level key alone. The rest may be incomplete.
    [[nodiscard]] Setting section(std::string_view name) const;
    [[nodiscard]] Scenario resolve(KeyUse* use = nullptr) const;

private:
    std::filesystem::path file_;
    SharedValue root_;
};

}  // namespace weir
