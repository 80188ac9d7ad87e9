#include "sim/scenario/scalar.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/scenario/quantity.hpp"
#include "weir/limits.hpp"
#include "weir/text.hpp"

namespace weir {
namespace {

std::int64_t whole(const Setting& setting, double value) {
    if (value != std::floor(value)) {
        setting.out_of_range(
            fmt::format("must be a whole number, and is {}. Use floor() or ceil() to round", value));
    }
    if (std::abs(value) > limits::whole_number) {
        setting.fail(fmt::format("{} is past the limit of {}", value, limits::whole_number));
    }
    return static_cast<std::int64_t>(value);
}

void read_number(Setting& setting, const Parameter& parameter, const Constants& constants) {
    const double value = plain_number(setting.text, constants);
    if (parameter.type == Type::integer) whole(setting, value);
    if (parameter.type == Type::fraction && (value < 0 || value > 1)) {
        setting.out_of_range(
            fmt::format("must be from 0 to 1, or from 0% to 100%, and is {}", in_quotes(setting.text)));
    }
    if (parameter.minimum && value < *parameter.minimum) {
        setting.out_of_range(fmt::format("must be at least {}, and is {}", *parameter.minimum, value));
    }
    if (parameter.maximum && value > *parameter.maximum) {
        setting.out_of_range(fmt::format("must be at most {}, and is {}", *parameter.maximum, value));
    }
    setting.form = Setting::Form::number;
    setting.amount = value;
}

std::shared_ptr<const Expression> over_nodes(std::string_view text, const Constants& constants) {
    const std::array<std::string, 2> variables{"node", "nodes"};
    return std::make_shared<const Expression>(text, constants, variables);
}

void read_nodes(Setting& setting, const Parameter& parameter, const Constants& constants) {
    const std::string_view text = setting.text;
    if (text == "all") return;
    const auto number = [&](std::string_view part) { return whole(setting, plain_number(part, constants)); };
    if (const std::size_t dots = text.find(".."); dots != std::string_view::npos) {
        const NodeRange range{number(text.substr(0, dots)), number(text.substr(dots + 2))};
        if (range.last < range.first)
            setting.fail(fmt::format("the range {}..{} is empty", range.first, range.last));
        setting.ranges.push_back(range);
        return;
    }
    if (!literal_number(text)) setting.expression = over_nodes(text, constants);
    if (setting.expression && setting.expression->uses(0)) return;
    setting.expression.reset();
    const std::int64_t node = number(text);
    if (parameter.type == Type::nodes) {
        setting.fail(
            fmt::format("a bare number is ambiguous. Write [{}] for that node, or 0..{} for that many", node,
                        std::max<std::int64_t>(node - 1, 0)));
    }
    setting.form = Setting::Form::number;
    setting.amount = static_cast<long double>(node);
    setting.ranges.push_back({node, node});
}

/// Only the topology knows whether the text is a name, so the number is kept beside it.
void read_switch(Setting& setting, const Constants& constants) {
    try {
        const double number = plain_number(setting.text, constants);
        if (number != std::floor(number) || std::abs(number) > limits::whole_number) return;
        setting.amount = number;
        setting.ranges.push_back({setting.integer(), setting.integer()});
        if (setting.text == std::to_string(setting.integer())) setting.form = Setting::Form::number;
    } catch (const ExpressionError&) {
        return;
    }
}

void read_flag(Setting& setting) {
    const std::optional<bool> flag = literal_flag(setting.text);
    if (!flag) setting.fail(fmt::format("must be true or false, and is {}", in_quotes(setting.text)));
    setting.form = Setting::Form::flag;
    setting.amount = *flag ? 1 : 0;
}

void read_typed(Setting& setting, const Parameter& parameter, const Constants& constants) {
    switch (parameter.type) {
        case Type::integer:
        case Type::number:
        case Type::fraction:
            read_number(setting, parameter, constants);
            break;
        case Type::time:
        case Type::size:
        case Type::rate:
        case Type::length:
            read_quantity(setting, parameter, constants);
            break;
        case Type::nodes:
        case Type::node_or_nodes:
            read_nodes(setting, parameter, constants);
            break;
        case Type::expression:
            setting.expression = over_nodes(setting.text, constants);
            break;
        case Type::switch_name:
            read_switch(setting, constants);
            break;
        case Type::flag:
            read_flag(setting);
            break;
        case Type::word:
            setting.fail(fmt::format("unknown value {}. {}", in_quotes(setting.text),
                                     suggestion(setting.text, parameter.words)));
        default:
            break;
    }
}

std::string type_name(const Parameter& parameter) {
    switch (parameter.type) {
        case Type::integer:
            return "a whole number";
        case Type::number:
            return "a number";
        case Type::fraction:
            return "a fraction (`0.3`, `30%`)";
        case Type::flag:
            return "`true` or `false`";
        case Type::time:
            return "a time (`50 ns`)";
        case Type::size:
            return "a size (`4 KiB`)";
        case Type::rate:
            return "a rate (`100 Gb/s`)";
        case Type::length:
            return "a length (`10 m`)";
        case Type::text:
            return "text";
        case Type::switch_name:
            return "a switch's name or number";
        case Type::path:
            return "a file's path";
        case Type::nodes:
            return "a set of nodes (`[0, 4]`, `0..31`, `node % 2 == 0`)";
        case Type::node_or_nodes:
            return "a node or a set of nodes";
        case Type::expression:
            return "an expression over `node` and `nodes`";
        case Type::list:
            return "a list";
        case Type::record:
        case Type::named:
            return "a mapping";
        case Type::model:
            return "a kind of " + parameter.family;
        case Type::variable:
            return "a name";
        case Type::same_again:
            return "a list like the one around it";
        case Type::anything:
            return "any value";
        case Type::word:
            break;
    }
    return "";
}

}  // namespace

std::optional<long double> literal_number(std::string_view text) {
    long double value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end() || !std::isfinite(static_cast<double>(value)))
        return std::nullopt;
    return value;
}

std::optional<bool> literal_flag(std::string_view text) {
    const std::string word = lower_case(text);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    return std::nullopt;
}

double plain_number(std::string_view text, const Constants& constants) {
    text = trimmed(text);
    if (!text.ends_with('%')) return Expression{text, constants}.evaluate();
    text = trimmed(text.substr(0, text.size() - 1));
    // In extra precision, so that 15.5% is the very number that 0.155 is.
    const std::optional<long double> literal = literal_number(text);
    return static_cast<double>((literal ? *literal : Expression{text, constants}.evaluate()) / 100);
}

void read_scalar(Setting& setting, const Parameter& parameter, const Constants& constants) {
    setting.form = Setting::Form::text;
    for (const std::string& word : parameter.words) {
        if (word != lower_case(setting.text)) continue;
        setting.text = word;
        return;
    }
    try {
        read_typed(setting, parameter, constants);
    } catch (const ExpressionError& error) {
        setting.fail(fmt::format("expected {}, but in {}: {}", accepted_values(parameter),
                                 in_quotes(setting.text), error.what()));
    }
    if (parameter.positive && setting.amount <= 0) setting.out_of_range("must be above zero");
}

void read_varying(Setting& setting, const Parameter& parameter, const Constants& constants,
                  std::span<const std::string> variables) {
    const std::string text = setting.text;
    const bool is_quantity = parameter.type == Type::time || parameter.type == Type::size;
    const std::size_t length = is_quantity ? text.rfind(')') + 1 : text.size();
    if (const std::optional<bool> flag = literal_flag(text); flag && parameter.type == Type::number)
        setting.text = std::to_string(*flag ? 1 : 0);
    std::shared_ptr<const Expression> expression;
    try {
        if (length > 0 && setting.text == text && (!is_quantity || text.starts_with('(')))
            expression = std::make_shared<const Expression>(text.substr(0, length), constants, variables);
    } catch (const ExpressionError& error) {
        setting.fail(fmt::format("in {}: {}", in_quotes(text), error.what()));
    }
    if (!expression || expression->is_constant()) {
        read_scalar(setting, parameter, constants);
        return;
    }
    if (is_quantity) {
        if (trimmed(text.substr(length)).empty())
            setting.fail(in_quotes(text) + " needs a unit after its bracket");
        setting.text = fmt::format("1 {}", text.substr(length));
        read_scalar(setting, parameter, constants);
    }
    setting.text = text;
    setting.form = Setting::Form::text;
    setting.expression = expression;
}

std::string accepted_values(const Parameter& parameter) {
    std::vector<std::string> forms;
    if (parameter.type != Type::word) forms.push_back(type_name(parameter));
    if (parameter.minimum) forms.back() += fmt::format(" from {}", *parameter.minimum);
    if (parameter.maximum) forms.back() += fmt::format(" up to {:g}", *parameter.maximum);
    for (const std::string& word : parameter.words) forms.push_back(fmt::format("`{}`", word));
    if ((parameter.type < Type::list && !parameter.fields.empty()) || !parameter.list_form.empty())
        forms.emplace_back("a list");
    return fmt::to_string(fmt::join(forms, " or "));
}

}  // namespace weir
