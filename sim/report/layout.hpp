#pragma once

#include <string>
#include <string_view>

namespace weir {

/// `label`, then `text` wrapped for a terminal, with every line of it starting at the column `indent`.
std::string labelled(std::string_view label, std::size_t indent, std::string_view text);

/// A user's text as valid UTF-8, with no control characters for a terminal or an XML reader to act on.
std::string printable(std::string_view text);

}  // namespace weir
