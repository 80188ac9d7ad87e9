#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weir {

/// 128 bits of hash, in hexadecimal.
using Digest = std::string;
inline constexpr std::size_t digest_length = 32;

Digest digest_of(std::string_view text);
/// Empty if it cannot be read.
Digest digest_of_file(const std::filesystem::path& file);
/// Of the running program, and so of any models that were linked into it.
const Digest& build_digest();

}  // namespace weir
