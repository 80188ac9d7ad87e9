#include "sim/scenario/cells.hpp"

#include <algorithm>

#include "weir/text.hpp"

namespace weir {

std::string_view take_line(std::string_view& rest) {
    const std::string_view line{rest.begin(), std::ranges::find_if(rest, [](char letter) {
                                    return letter == '\n' || letter == '\r';
                                })};
    rest.remove_prefix(line.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest.size()));
    return line;
}

std::vector<Cell> cells_of(std::string_view line, char separator) {
    constexpr std::size_t most_cells = 1U << 14U;  // A spreadsheet's width
    std::vector<Cell> cells{{"", 1}};
    bool quoted = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        if (line[at] == '"') {
            quoted = !quoted;
        } else if (line[at] == separator && !quoted && cells.size() < most_cells) {
            cells.push_back({"", static_cast<int>(at) + 2});
        } else {
            cells.back().text += line[at];
        }
    }
    for (Cell& cell : cells) cell.text = trimmed(cell.text);
    return cells;
}

}  // namespace weir
