#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <utility>

#include "weir/text.hpp"

namespace weir {

/// DOT text, a token at a time.
class DotTokens {
public:
    struct Token {
        enum class Kind : std::uint8_t { end, mark, word, text };

        Kind kind = Kind::end;
        std::string text;
        Place place;
    };

    DotTokens(std::string_view text, const Place& file) : rest_(text), place_{file.source, 1, 1} { take(); }

    [[nodiscard]] const Token& next() const { return next_; }
    [[nodiscard]] bool is_at(std::string_view mark) const {
        return next_.kind != Token::Kind::text && next_.text.size() == mark.size() &&
               lower_case(next_.text) == mark;
    }

    Token take() {
        skip_blanks();
        Token token{Token::Kind::mark, {}, place_};
        if (rest_.empty()) {
            token.kind = Token::Kind::end;
        } else if (rest_.starts_with("--") || rest_.starts_with("->")) {
            token.text += advance(2);
        } else if (rest_[0] == '"' || rest_[0] == '<') {
            token = {Token::Kind::text, rest_[0] == '"' ? quoted() : bracketed(), token.place};
        } else if (is_in_word(rest_[0]) || rest_[0] == '-') {
            token.kind = Token::Kind::word;
            token.text = advance(static_cast<std::size_t>(
                std::find_if_not(rest_.begin() + 1, rest_.end(), is_in_word) - rest_.begin()));
        } else {
            token.text += advance(1);
        }
        return std::exchange(next_, std::move(token));
    }

private:
    /// Unlike Graphviz, this keeps `100Gbps` whole.
    static bool is_in_word(char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' ||
               static_cast<unsigned char>(letter) >= 0x80;
    }

    std::string_view advance(std::size_t length) {
        const std::string_view passed = rest_.substr(0, length);
        for (std::size_t at = 0; at < passed.size(); ++at) {
            const bool ends_line =
                passed[at] == '\n' || (passed[at] == '\r' && rest_.substr(at, 2) != "\r\n");
            place_.line += ends_line ? 1 : 0;
            place_.column = ends_line ? 1 : place_.column + 1;
        }
        rest_.remove_prefix(passed.size());
        return passed;
    }

    void skip_blanks() {
        for (advance(rest_.find_first_not_of(" \t\r\n")); !rest_.empty();
             advance(rest_.find_first_not_of(" \t\r\n"))) {
            if (rest_.starts_with("//") || rest_[0] == '#') {
                advance(rest_.find_first_of("\r\n"));
            } else if (rest_.starts_with("/*")) {
                const std::size_t close = rest_.find("*/", 2);
                if (close == std::string_view::npos)
                    throw InputError(place_, "", "this comment is never closed");
                advance(close + 2);
            } else {
                return;
            }
        }
    }

    std::string quoted() {
        std::string text;
        for (std::size_t at = 1; at < rest_.size(); ++at) {
            if (rest_[at] == '"') {
                advance(at + 1);
                return text;
            }
            const std::string_view pair = rest_.substr(at, 2);
            if (pair == "\\\"" || pair == "\\\\" || pair == "\\\n") ++at;
            if (pair != "\\\n") text += rest_[at];
        }
        throw InputError(place_, "", "this quote is never closed");
    }

    std::string bracketed() {
        int depth = 0;
        for (std::size_t at = 0; at < rest_.size(); ++at) {
            depth += static_cast<int>(rest_[at] == '<') - static_cast<int>(rest_[at] == '>');
            if (depth == 0) return std::string{advance(at + 1).substr(1, at - 1)};
        }
        throw InputError(place_, "", "this '<' is never closed");
    }

    std::string_view rest_;
    Place place_;
    Token next_;
};

}  // namespace weir
