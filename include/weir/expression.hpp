#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weir {

/// Has no place: whoever knows where the expression was written turns it into an InputError.
class ExpressionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using Constants = std::map<std::string, double, std::less<>>;

/// Arithmetic with C's operators, parsed once and evaluated for any values of its variables.
class Expression {
public:
    Expression(std::string_view text, const Constants& constants,
               std::span<const std::string> variables = {});

    /// Takes the variables in the order that the constructor named them.
    [[nodiscard]] double evaluate(std::span<const double> variables = {}) const;
    [[nodiscard]] bool uses(std::size_t variable) const;
    [[nodiscard]] bool is_constant() const;

    static bool is_name(std::string_view text);

private:
    class Parser;
    enum class Kind : std::uint8_t { constant, variable, function, both, either, choice };

    struct Term {
        Kind kind = Kind::constant;
        double constant = 0;
        double (*function)(double, double) = nullptr;
        std::size_t first = 0;  ///< An earlier term, or a variable
        std::size_t second = 0;
        std::size_t third = 0;
    };

    [[nodiscard]] double value_of(std::size_t index, std::span<const double> variables) const;

    std::vector<Term> terms_;
};

}  // namespace weir
