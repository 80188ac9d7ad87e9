#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weir {

enum class Type : std::uint8_t {
    integer,
    number,
    fraction,
    flag,
    time,
    size,
    rate,
    length,
    text,
    path,
    word,           ///< One of `words`
    switch_name,    ///< Or its number
    nodes,          ///< A list, a range or a condition on `node`
    node_or_nodes,  ///< The same, or one number
    expression,     ///< Over `node` and `nodes`
    variable,       ///< A name that the other keys of its record, and all inside them, may use
    list,           ///< Of `fields[0]`
    record,         ///< With `fields` as its keys
    named,          ///< The user's own names, each for a `fields[0]`
    model,          ///< One of `family`, which also takes `fields`
    same_again,     ///< The list around it that has variables
    anything,
};

/// The one declaration of a scenario key. Checking, `describe`, the schema and the reference all read it.
struct Parameter {
    /// A key with no default is required until `optional()` says otherwise.
    Parameter(std::string key, Type value_type, std::string explanation);

    /// As a user would type it. For a model, the default kind.
    Parameter& by_default(std::string text);
    Parameter& optional();
    Parameter& at_least(double value);
    Parameter& at_most(double value);
    Parameter& above_zero();
    /// Words that may stand in place of a value, such as `auto`.
    Parameter& or_words(std::vector<std::string> choices);
    /// What a list or a `named` holds. On any other type, lets a list of these stand in place of the value.
    Parameter& of(Parameter item);
    Parameter& with(std::vector<Parameter> keys);
    /// Lets a list stand in place of a record.
    Parameter& or_list(Parameter item);
    Parameter& from_family(std::string model_family);
    /// Another way to say what `other` says: giving this drops that one's default, and both is an error.
    Parameter& instead_of(std::string other);

    /// Its number may use the variables that a key around it declares.
    Parameter& varying();
    Parameter& with_variables(std::vector<std::string> names);

    std::string name;
    Type type;
    std::string help;
    std::optional<std::string> fallback;
    bool required = true;
    std::optional<double> minimum;
    std::optional<double> maximum;
    bool positive = false;
    std::vector<std::string> words;
    std::vector<Parameter> fields;
    std::vector<Parameter> list_form;  ///< One, or none
    std::string family;
    std::string replaces;
    bool varies = false;
    std::vector<std::string> variables;
};

}  // namespace weir
