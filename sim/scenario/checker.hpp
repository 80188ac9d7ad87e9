#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "sim/scenario/value.hpp"
#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// Turns what the user wrote into Settings, holding each value to its Parameter.
class Checker {
public:
    /// Relative paths start from `folder`.
    explicit Checker(std::filesystem::path folder) : folder_(std::move(folder)) {}

    void declare_params(const Value& params);
    Setting check(const Value& value, const Parameter& parameter, std::string_view parent,
                  std::string_view key);

    /// Those that the values checked so far name.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    [[nodiscard]] const Value* substituted(const Value& value, const std::string& path) const;
    void fill(Setting& setting, const Value& value, const Parameter& parameter);
    void fill_from_scalar(Setting& setting, const Value& value, const Parameter& parameter);
    void fill_from_list(Setting& setting, const Value& value, const Parameter& parameter);
    void fill_from_mapping(Setting& setting, const Value& value, const Parameter& parameter);
    void declare_variable(const Setting& name);
    void fill_items(Setting& setting, const Value& value, const Parameter& item);
    void fill_model(Setting& setting, const Value& value, const Parameter& parameter);
    void fill_record(Setting& setting, const Value& value, std::span<const Parameter> fields,
                     std::string_view owner);
    void add_field(Setting& record, const Value& value, const Parameter& field,
                   std::span<const Parameter> fields);

    std::filesystem::path folder_;
    std::map<std::string, SharedValue, std::less<>> params_;
    Constants constants_;
    const Parameter* scope_ = nullptr;  ///< The list whose variables are in use
    std::vector<std::string> variables_;
    std::vector<std::filesystem::path> files_;
    std::size_t values_ = 0;
};

}  // namespace weir
