#pragma once

#include <filesystem>
#include <string>

#include "sim/study/sweep_folder.hpp"
#include "weir/sweep.hpp"

namespace weir {

/// All that a sweep's grid is made from. A folder keeps that of its tables, so that a row can be run again.
struct Recipe {
    std::filesystem::path file;
    std::string text;
    SweepGrid grid;

    void write(const SweepFolder& folder) const;
    static Recipe read(const std::filesystem::path& folder);
};

}  // namespace weir
