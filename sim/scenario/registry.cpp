#include "weir/registry.hpp"

#include <map>
#include <utility>

namespace weir {
namespace {

/// Made on first use, because registrations in other files may run before this file's statics.
std::map<std::pair<std::string, std::string>, RegisteredModel>& registry() {
    static std::map<std::pair<std::string, std::string>, RegisteredModel> models;
    return models;
}

}  // namespace

void add_model(RegisteredModel model) {
    std::pair key{model.family, model.name};
    ensure(registry().emplace(std::move(key), std::move(model)).second,
           "no two models share a family and a name");
}

std::vector<const RegisteredModel*> models_of(std::string_view family) {
    std::vector<const RegisteredModel*> models;
    for (const auto& [key, model] : registry()) {
        if (key.first == family) models.push_back(&model);
    }
    return models;
}

const RegisteredModel* find_model(std::string_view family, std::string_view name) {
    const auto found = registry().find({std::string{family}, std::string{name}});
    return found == registry().end() ? nullptr : &found->second;
}

}  // namespace weir
