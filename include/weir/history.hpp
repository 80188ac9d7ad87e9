#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weir/units.hpp"

namespace weir {

/// How a topology is best drawn. Its switches fill the panels in order.
struct Layout {
    enum class Shape : std::uint8_t { grid, layers, ring };

    Shape shape = Shape::ring;
    std::vector<SwitchId> panels = {};  ///< How many switches each has
    std::string panel_name = {};
    std::uint32_t row_length = 0;  ///< Of a grid
};

/// What the network did over time, in at most `most_frames` periods. They are shortest where congestion
/// changes.
struct History {
    static constexpr std::size_t most_frames = 96;
    static constexpr std::size_t most_cells = 40'000;
    static constexpr std::size_t most_workloads = 10;
    static constexpr double whole = 65'535;

    /// Shares of a period, out of `whole`.
    struct Heat {
        std::uint16_t busy = 0;
        std::uint16_t blocked = 0;
    };

    struct Frame {
        Time end{};
        std::vector<Heat> cells;
        std::vector<double> accepted;  ///< By workload
        std::int64_t in_flight = 0;
        std::int64_t backed_up = 0;  ///< Cells
    };

    /// A link, by the vertices at its ends: the switches, and then the nodes.
    struct Cell {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
    };

    Layout layout;
    /// Switch by switch: the links into it, and those to its nodes. On a large network a cell stands for
    /// `links_a_cell` of them, and shows the worst.
    std::vector<Cell> cells;
    std::uint32_t links_a_cell = 1;
    std::vector<std::uint32_t> cell_of_link;
    std::vector<Frame> frames;
};

}  // namespace weir
