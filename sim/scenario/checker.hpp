#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>
#include <string>

#include "sim/scenario/value.hpp"
#include "weir/parameter.hpp"
#include "weir/setting.hpp"

namespace weir {

/// The keys of models, by path, over all the points of a sweep.
struct KeyUse {
    std::set<std::string> taken;
    std::map<std::string, InputError> spared;  ///< Written under a kind that does not take them
};

/// Turns what the user wrote into Settings, holding each value to its Parameter.
class Checker {
public:
    /// Relative paths start from `folder`. With `use`, a key that a model does not take is noted and left
    /// out.
    explicit Checker(std::filesystem::path folder, KeyUse* use = nullptr)
        : folder_(std::move(folder)), use_(use) {}

    void declare_params(const Value& params);
    Setting check(const Value& value, const Parameter& parameter, std::string_view parent,
                  std::string_view key);

    /// The param that `$name` stands for, or else the value itself.
    [[nodiscard]] const Value* substituted(const Value& value, const std::string& path) const;
    [[nodiscard]] const Constants& constants() const { return constants_; }
    /// Those that the values checked so far name.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

private:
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
    KeyUse* use_;
    std::map<std::string, SharedValue, std::less<>> params_;
    Constants constants_;
    const Parameter* scope_ = nullptr;  ///< The list whose variables are in use
    std::vector<std::string> variables_;
    std::vector<std::filesystem::path> files_;
    std::size_t values_ = 0;
};

}  // namespace weir
