#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "sim/scenario/cells.hpp"
#include "sim/scenario/quantity.hpp"
#include "weir/graph_file.hpp"
#include "weir/text.hpp"

// A line is two names, and then any of a bandwidth, a latency and a length, told apart by their units.
namespace weir {
namespace {

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, lower_case(word)) > 0;
}

bool is_header(const std::vector<Cell>& cells) {
    return cells.size() >= 2 && is_one_of(cells[0].text, {"from", "source", "src"}) &&
           is_one_of(cells[1].text, {"to", "target", "dst", "destination"});
}

std::vector<Cell> cells_in(std::string_view line) {
    const std::size_t mark = line.find_first_of(",;|\t");
    std::vector<Cell> cells = cells_of(line, mark == std::string_view::npos ? ' ' : line[mark]);
    const bool is_by_blanks = mark == std::string_view::npos || line[mark] == '\t';
    if (is_by_blanks) std::erase_if(cells, [](const Cell& cell) { return cell.text.empty(); });
    while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
    return cells;
}

class EdgeListReader {
public:
    EdgeListReader(std::string_view text, Place file)
        : rest_(text), ends_a_line_(text.ends_with('\n') || text.ends_with('\r')), place_(std::move(file)) {}

    GraphFile read() {
        skip_to_header();
        while (!rest_.empty()) {
            const std::vector<Cell> cells = next_cells();
            if (!cells.empty()) add_edge(cells);
        }
        merge_mirrored();
        return std::move(graph_);
    }

private:
    std::vector<Cell> next_cells() {
        ++place_.line;
        const std::string_view line = take_line(rest_);
        const std::size_t comment = std::min(line.find(" #"), line.find("\t#"));
        std::vector<Cell> cells = cells_in(line.substr(0, comment));
        if (cells.empty() || !cells[0].text.starts_with('#')) return cells;
        if (cells[0].text.starts_with("#N/A") || cells[0].text.ends_with('!'))
            fail(cells[0], "a spreadsheet had no value here");
        return {};
    }

    /// Only a header tells a title above it from a link.
    void skip_to_header() {
        constexpr int most_title_lines = 5;
        const std::string_view all = rest_;
        for (int lines = 0; !rest_.empty() && lines < most_title_lines;) {
            const std::vector<Cell> cells = next_cells();
            lines += cells.empty() ? 0 : 1;
            if (!is_header(cells)) continue;
            for (const Cell& cell : cells) {
                const std::size_t bracket = cell.text.find_first_of("([");
                units_.push_back(bracket == std::string::npos
                                     ? ""
                                     : cell.text.substr(bracket + 1, cell.text.size() - bracket - 2));
            }
            return;
        }
        rest_ = all;
        place_.line = 0;
    }

    [[nodiscard]] Place place_of(const Cell& cell) const { return {place_.source, place_.line, cell.column}; }
    [[noreturn]] void fail(const Cell& cell, std::string_view message) const {
        throw InputError(place_of(cell), "", message);
    }

    /// Nothing declares a name here, so a slip would make a new switch.
    std::uint32_t vertex(const Cell& cell) {
        const auto [known, is_new] = spellings_.try_emplace(lower_case(cell.text), cell.text);
        if (known->second != cell.text)
            fail(cell, fmt::format("{} differs from {} only in letter case", in_quotes(cell.text),
                                   in_quotes(known->second)));
        if (cell.text.find('#') != std::string::npos)
            fail(cell, fmt::format("{} holds '#'. Put a blank before a comment", in_quotes(cell.text)));
        const auto next = std::next(known);
        if (is_new && rest_.empty() && !ends_a_line_ && next != spellings_.end() &&
            next->first.starts_with(known->first))
            fail(cell, fmt::format("{} is new, and the start of another name. Is the file cut short? If not, "
                                   "end its last line",
                                   in_quotes(cell.text)));
        return graph_.vertex(cell.text, place_of(cell));
    }

    void add_edge(const std::vector<Cell>& cells) {
        if (cells.size() < 2 || cells[0].text.empty() || cells[1].text.empty())
            fail(cells[0], "a link needs two switches. Is the file cut short? Start a title with '#'");
        GraphFile::Edge edge{vertex(cells[0]), vertex(cells[1]), false, place_of(cells[0])};
        for (std::size_t at = 2; at < cells.size(); ++at) {
            const Cell& cell = cells[at];
            if (cell.text.empty() || cell.text == "{}") continue;
            std::string text = cell.text;
            if (const std::optional<Amount> bare = read_amount(text, {}); bare && bare->unit.empty()) {
                const bool has_heading = at < units_.size() && !units_[at].empty();
                if (has_heading || at + 1 < cells.size())
                    text.append(" ").append(has_heading ? units_[at] : cells[++at].text);
            }
            const std::string name = name_for(text, cell);
            if (edge.attributes.find(name) != nullptr)
                fail(cell, fmt::format("this link has its {} twice", name));
            edge.attributes.push_back({name, text, place_of(cell)});
        }
        graph_.edges.push_back(std::move(edge));
    }

    [[nodiscard]] std::string name_for(const std::string& text, const Cell& cell) const {
        const Type type = read_amount(text, {}).value_or(Amount{}).type;
        if (type == Type::rate) return "bandwidth";
        if (type == Type::time) return "latency";
        if (type == Type::length) return "length";
        fail(cell, fmt::format("expected a bandwidth, a latency or a length with its unit, and found {}. {}",
                               in_quotes(text),
                               graph_.edges.empty() && units_.empty()
                                   ? "Start a title with '#', and leave out other columns"
                                   : "Leave out other columns"));
    }

    /// A list that has every link once each way means one cable by the two.
    void merge_mirrored() {
        std::map<std::pair<std::uint32_t, std::uint32_t>, int> surplus;
        for (const GraphFile::Edge& edge : graph_.edges)
            surplus[std::minmax(edge.from, edge.to)] += edge.from < edge.to ? 1 : -1;
        if (std::ranges::any_of(surplus, [](const auto& pair) { return pair.second != 0; })) return;
        for (GraphFile::Edge& edge : graph_.edges) edge.is_directed = true;
    }

    std::string_view rest_;
    bool ends_a_line_;
    Place place_;
    std::map<std::string, std::string> spellings_;  ///< By the name in lower case

    std::vector<std::string> units_;  ///< From the header, by column
    GraphFile graph_;
};

}  // namespace

GraphFile read_edge_list(std::string_view text, const Place& file) {
    return EdgeListReader{text, file}.read();
}

}  // namespace weir
