#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "weir/error.hpp"

namespace weir {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// A user's words for an error message: in quotes, on one line, and cut if long.
std::string in_quotes(std::string_view text);
/// `parent.key`, or `key` at the top.
std::string path_to(std::string_view parent, std::string_view key);

/// Throws InputError at `blamed` if the file cannot be read or is longer than `limit`.
std::string read_file(const std::filesystem::path& file, std::size_t limit, const Place& blamed,
                      std::string_view key);

}  // namespace weir
