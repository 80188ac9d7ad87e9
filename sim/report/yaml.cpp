#include "sim/report/yaml.hpp"

#include <yaml-cpp/emitter.h>

namespace weir {
namespace {

/// Counts no further than `room`.
bool fits(const Json& json, int& room) {
    room -= json.is_string() ? static_cast<int>(json.get_ref<const std::string&>().size()) + 10 : 5;
    return room > 0 && (json.is_primitive() ||
                        std::ranges::all_of(json, [&](const Json& item) { return fits(item, room); }));
}

void emit(YAML::Emitter& out, const Json& json, bool is_top) {
    if (json.is_primitive()) {
        // Inside brackets the reader takes these for marks, and the writer does not know.
        const std::string text = json.is_string() ? json.get<std::string>() : json.dump();
        if (text.find_first_of("?:") != std::string::npos) out << YAML::DoubleQuoted;
        json.is_null() ? out << YAML::Null : out << text;
        return;
    }
    int room = 140;
    if (!is_top && (fits(json, room) || (json.is_array() && json.front().is_number()))) out << YAML::Flow;
    out << (json.is_object() ? YAML::BeginMap : YAML::BeginSeq);
    for (const auto& item : json.items()) {
        if (json.is_object()) emit(out, item.key(), false);
        emit(out, item.value(), false);
    }
    out << (json.is_object() ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

std::string yaml_text(const Json& json) {
    YAML::Emitter out;
    emit(out, json, true);
    return std::string{out.c_str()} + '\n';
}

}  // namespace weir
