#include "weir/scenario.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/scenario/checker.hpp"
#include "sim/scenario/keys.hpp"
#include "weir/limits.hpp"
#include "weir/registry.hpp"
#include "weir/text.hpp"
#include "weir/topology.hpp"

namespace weir {

Scenario Scenario::load(const std::filesystem::path& file, const std::vector<std::string>& changes) {
    return parse(read_file(file, limits::scenario_bytes, Place::in(file.string()), ""), file, changes);
}

Scenario Scenario::parse(std::string_view text, const std::filesystem::path& file,
                         const std::vector<std::string>& changes) {
    const Place origin = Place::in(file.string());
    if (text.size() > limits::scenario_bytes) {
        throw InputError(origin, "", fmt::format("past the limit of {} MiB", limits::scenario_bytes >> 20U));
    }
    SharedValue document = parse_yaml(text, origin);
    if (document->shape == Value::Shape::scalar || document->shape == Value::Shape::list) {
        throw InputError(document->place, "",
                         "a scenario is a mapping with the keys 'topology' and 'workloads'");
    }
    for (const std::string& change : changes) document = with_change(document, change);

    Checker checker{file.parent_path()};
    if (const Value::Entry* params = document->find("params")) checker.declare_params(*params->value);

    Parameter keys = scenario_keys();
    const auto key = [&](std::string_view name) {
        return std::ranges::find(keys.fields, name, &Parameter::name);
    };
    if (const Value::Entry* topology = document->find("topology")) {
        const Setting shape = checker.check(*topology->value, *key("topology"), "", "topology");
        key("routing")->by_default(make_model<Topology>(shape)->default_routing());
    }
    Scenario scenario;
    scenario.settings_ = checker.check(*document, keys, "", "");
    scenario.files_ = checker.files();
    scenario.files_.push_back(file);
    return scenario;
}

}  // namespace weir
