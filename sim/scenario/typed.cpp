#include <yaml-cpp/emitter.h>

#include "sim/scenario/value.hpp"

namespace weir {
namespace {

void emit(YAML::Emitter& out, const Value& value) {
    const auto emit_text = [&](const std::string& text, bool in_quotes) {
        if (in_quotes) out << YAML::DoubleQuoted;
        out << text;
    };
    if (value.shape == Value::Shape::null) {
        out << YAML::Null;
    } else if (value.shape == Value::Shape::scalar) {
        emit_text(value.text, value.in_quotes);
    } else {
        const bool is_map = value.shape == Value::Shape::map;
        out << YAML::Flow << (is_map ? YAML::BeginMap : YAML::BeginSeq);
        for (const Value::Entry& entry : value.entries) {
            if (is_map) emit_text(entry.key, false);
            emit(out, *entry.value);
        }
        out << (is_map ? YAML::EndMap : YAML::EndSeq);
    }
}

}  // namespace

std::string typed(const Value& value) {
    if (value.shape == Value::Shape::scalar) return value.text;
    YAML::Emitter out;
    emit(out, value);
    return out.c_str();
}

}  // namespace weir
