#include "weir/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

namespace weir {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string lower_case(std::string_view text) {
    std::string lower{text};
    for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return lower;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 72;
    std::string shown{text.substr(0, longest)};
    std::ranges::replace_if(shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
    return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string path_to(std::string_view parent, std::string_view key) {
    std::string path{parent};
    if (!path.empty()) path += '.';
    return path += key;
}

std::string read_file(const std::filesystem::path& file, std::size_t limit, const Place& blamed,
                      std::string_view key) {
    std::ifstream stream{file, std::ios::binary};
    std::string text;
    std::error_code unknown;
    if (const std::uintmax_t size = std::filesystem::file_size(file, unknown); !unknown && size <= limit) {
        text.reserve(size);
    }
    // In pieces, because a pipe has no size to check beforehand and may have no end.
    std::array<char, 1U << 16U> piece{};
    while (stream && text.size() <= limit) {
        stream.read(piece.data(), piece.size());
        text.append(piece.data(), static_cast<std::size_t>(stream.gcount()));
    }
    if (text.size() > limit) {
        throw InputError(blamed, key,
                         fmt::format("'{}' is past the limit of {} MiB", file.string(), limit >> 20U));
    }
    if (!stream.eof()) {
        throw InputError(
            blamed, key,
            fmt::format("cannot read '{}': {}", file.string(), std::generic_category().message(errno)));
    }
    return text;
}

}  // namespace weir
