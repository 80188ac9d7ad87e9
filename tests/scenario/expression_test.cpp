#include "weir/expression.hpp"

#include "tests/catch.hpp"

namespace weir::test {
namespace {

double value_of(const std::string& text) { return Expression{text, {{"n", 64}}}.evaluate(); }

TEST_CASE("expressions follow C's precedence") {
    const auto [text, expected] = GENERATE(table<std::string, double>({
        {"1 + 2 * 3", 7},
        {"(1 + 2) * 3", 9},
        {"10 - 4 - 3", 3},
        {"7 / 2", 3.5},
        {"-1 % 8", 7},
        {"1 << 2 + 1", 8},
        {"6 & 3 == 3", 0},
        {"5 ^ 1 | 2", 6},
        {"0 || 2 && 3", 1},
        {"n > 8 ? 1 : 0 ? 2 : 3", 1},
        {"!n + ~0 + 2", 1},
        {"min(n, 3) + max(1, 2) + sqrt(n) + log2(n)", 19},
        {"floor(2.5) * ceil(2.5)", 6},
        {"1e3 + 010", 1010},
        {"0 && 1 / 0", 0},
    }));
    INFO(text);
    CHECK_THAT(value_of(text), exactly(expected));
}

TEST_CASE("a bad expression is refused with its cause") {
    CHECK_THROWS_WITH(value_of("1 / (n - 64)"), says("division by zero"));
    CHECK_THROWS_WITH(value_of("n = 64"), says("=="));
    CHECK_THROWS_WITH(value_of("m + 1"), says("'m'"));
    CHECK_THROWS_WITH(value_of("1.5 & 1"), says("whole numbers"));
    const std::string text = GENERATE(as<std::string>{}, "", "1 +", "(1", "1 2", "min(1)", "sqrt(-1)",
                                      "1e999", std::string(4000, '('), std::string(5000, '1'));
    CHECK_THROWS_AS(value_of(text), ExpressionError);
}

}  // namespace
}  // namespace weir::test
