#include "weir/parameter.hpp"

#include <utility>

namespace weir {

Parameter::Parameter(std::string key, Type value_type, std::string explanation)
    : name(std::move(key)), type(value_type), help(std::move(explanation)) {}

Parameter& Parameter::by_default(std::string text) {
    fallback = std::move(text);
    return optional();
}

Parameter& Parameter::optional() {
    required = false;
    return *this;
}

Parameter& Parameter::at_least(double value) {
    minimum = value;
    return *this;
}

Parameter& Parameter::at_most(double value) {
    maximum = value;
    return *this;
}

Parameter& Parameter::above_zero() {
    positive = true;
    return *this;
}

Parameter& Parameter::or_words(std::vector<std::string> choices) {
    words = std::move(choices);
    return *this;
}

Parameter& Parameter::of(Parameter item) { return with({std::move(item)}); }

Parameter& Parameter::with(std::vector<Parameter> keys) {
    fields = std::move(keys);
    return *this;
}

Parameter& Parameter::or_list(Parameter item) {
    list_form = {Parameter{"", Type::list, ""}.optional().of(std::move(item))};
    return *this;
}

Parameter& Parameter::from_family(std::string model_family) {
    family = std::move(model_family);
    return *this;
}

Parameter& Parameter::instead_of(std::string other) {
    replaces = std::move(other);
    return optional();
}

Parameter& Parameter::varying() {
    varies = true;
    return *this;
}

Parameter& Parameter::with_variables(std::vector<std::string> names) {
    variables = std::move(names);
    return *this;
}

}  // namespace weir
