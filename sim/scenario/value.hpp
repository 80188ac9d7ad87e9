#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/error.hpp"

namespace weir {

struct Value;
/// Immutable, so aliases can share one and `--set` changes only the place that it names.
using SharedValue = std::shared_ptr<const Value>;

/// YAML as the user wrote it, with merge keys applied.
struct Value {
    enum class Shape : std::uint8_t { null, scalar, list, map };

    struct Entry {
        std::string key;  ///< Empty in a list
        Place key_place;
        SharedValue value;
    };

    static SharedValue scalar(std::string text, Place place) {
        return std::make_shared<const Value>(Value{Shape::scalar, std::move(text), std::move(place)});
    }

    [[nodiscard]] const Entry* find(std::string_view key) const {
        const auto found = std::ranges::find(entries, key, &Entry::key);
        return shape != Shape::map || found == entries.end() ? nullptr : &*found;
    }

    Shape shape = Shape::null;
    std::string text = {};
    Place place = {};
    std::vector<Entry> entries = {};
    bool in_quotes = false;
};

/// Reads one YAML document. Every place in it has `origin`'s source.
SharedValue parse_yaml(std::string_view text, const Place& origin);

/// The scenario with one KEY=VALUE applied.
SharedValue with_change(const SharedValue& scenario, std::string_view change);
/// The same, for a change that was asked for at `place`.
SharedValue with_value(const SharedValue& scenario, std::string_view path, SharedValue value,
                       const Place& place);
/// YAML from a command line, which has no lines and columns worth naming.
SharedValue parse_argument(std::string_view text, const Place& place);
/// A scalar's text, or else YAML on one line.
std::string typed(const Value& value);

}  // namespace weir
