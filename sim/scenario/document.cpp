#include "sim/scenario/document.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/scenario/keys.hpp"
#include "weir/limits.hpp"
#include "weir/registry.hpp"
#include "weir/text.hpp"
#include "weir/topology.hpp"

namespace weir {
namespace {

const Parameter& top_level(std::string_view name = {}) {
    static const Parameter keys = scenario_keys();
    return name.empty() ? keys : *std::ranges::find(keys.fields, name, &Parameter::name);
}

std::string default_routing(const Setting& topology) {
    try {
        const std::unique_ptr<Topology> model = make_model<Topology>(topology);
        return has_failed_links(topology) && model->is_two_way() ? "up_down" : model->default_routing();
    } catch (const InputError& error) {
        throw RangeError{error};
    }
}

}  // namespace

std::string Document::text_of(const std::filesystem::path& file) {
    return read_file(file, limits::scenario_bytes, Place::in(file.string()), "");
}

Document::Document(std::string_view text, std::filesystem::path file, const std::vector<std::string>& changes)
    : file_(std::move(file)) {
    const Place origin = Place::in(file_.string());
    if (text.size() > limits::scenario_bytes) {
        throw InputError(origin, "", fmt::format("past the limit of {} MiB", limits::scenario_bytes >> 20U));
    }
    root_ = parse_yaml(text, origin);
    if (root_->shape == Value::Shape::scalar || root_->shape == Value::Shape::list) {
        throw InputError(root_->place, "",
                         "a scenario is a mapping with the keys 'topology' and 'workloads'");
    }
    root_ = with(changes).root_;
}

Document Document::with(const std::vector<std::string>& changes) const {
    Document changed = *this;
    for (const std::string& change : changes) changed.root_ = with_change(changed.root_, change);
    return changed;
}

Document Document::with(std::string_view path, SharedValue value, const Place& blamed) const {
    Document changed = *this;
    changed.root_ = with_value(root_, path, std::move(value), blamed);
    return changed;
}

Document Document::with_seed(std::int64_t seed) const {
    return with("run.seed", Value::scalar(std::to_string(seed), root_->place), root_->place);
}

Document Document::without(std::string_view section) const {
    Value rest = *root_;
    std::erase_if(rest.entries, [&](const Value::Entry& entry) { return entry.key == section; });
    Document changed = *this;
    changed.root_ = std::make_shared<const Value>(std::move(rest));
    return changed;
}

Checker Document::checker(KeyUse* use) const {
    Checker checker{file_.parent_path(), use};
    if (const Value::Entry* params = root_->find("params")) checker.declare_params(*params->value);
    return checker;
}

Setting Document::section(std::string_view name) const {
    const Value::Entry* entry = root_->find(name);
    return checker().check(entry != nullptr ? *entry->value : Value{.place = root_->place}, top_level(name),
                           "", name);
}

Scenario Document::resolve(KeyUse* use) const {
    Checker checker = this->checker(use);
    Parameter keys = top_level();
    if (const Value::Entry* topology = root_->find("topology")) {
        std::ranges::find(keys.fields, "routing", &Parameter::name)
            ->by_default(
                default_routing(checker.check(*topology->value, top_level("topology"), "", "topology")));
    }
    Scenario scenario;
    scenario.settings_ = checker.check(*root_, keys, "", "");
    scenario.files_ = checker.files();
    scenario.files_.push_back(file_);
    return scenario;
}

}  // namespace weir
