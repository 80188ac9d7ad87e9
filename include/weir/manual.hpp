#pragma once

#include <span>
#include <string>
#include <string_view>

// What Weir can say about itself. All but the examples comes from the declarations that check scenarios.
namespace weir {

/// Explains a key, a model or a family of models. With no topic, lists them. Throws InputError for an unknown
/// one.
std::string describe(std::string_view topic);
/// Every key and model, in Markdown.
std::string reference_page();
/// JSON Schema, for editors.
std::string schema_text();

struct Example {
    std::string_view name;
    std::string_view text;
};

/// The shipped scenarios.
std::span<const Example> examples();

}  // namespace weir
