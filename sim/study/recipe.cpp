#include "sim/study/recipe.hpp"

#include <fmt/format.h>

#include "sim/report/json.hpp"
#include "sim/study/plan.hpp"
#include "weir/limits.hpp"
#include "weir/text.hpp"

namespace weir {

void Recipe::write(const SweepFolder& folder) const {
    const std::string copy = fmt::format("{}/{}.scenario", SweepFolder::records_name, digest_of(text));
    folder.write(copy, text);
    Json json = json_heading();
    json.update({{"file", (weakly_canonical(absolute(file).parent_path()) / file.filename()).string()},
                 {"copy", copy},
                 {"set", grid.changes},
                 {"vary", grid.vary},
                 {"seeds", grid.seeds}});
    folder.write(SweepFolder::recipe_name, text_of(json) + '\n');
}

Recipe Recipe::read(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / SweepFolder::recipe_name;
    const Place place = Place::in(path.string());
    constexpr std::string_view damaged = "this file is damaged. Give the sweep's command again";
    if (!exists(path))
        throw InputError(Place::in(folder.string()), "",
                         "--row needs the folder of a sweep that has finished");
    try {
        // The depth is held down because nested values are copied and destroyed by recursion.
        const Json json = Json::parse(read_file(path, limits::scenario_bytes, place, ""),
                                      [](int depth, auto, auto&) { return depth < 3; });
        if (json.at("format") != json_heading()["format"])
            throw InputError(place, "format", "this sweep was made by a later Weir");
        const std::filesystem::path copy = folder / json.at("copy").get<std::string>();
        std::string text = Document::text_of(copy);
        if (digest_of(text) != copy.stem()) throw InputError(Place::in(copy.string()), "", damaged);
        return {json.at("file").get<std::string>(),
                std::move(text),
                {.changes = json.at("set"), .vary = json.at("vary"), .seeds = json.at("seeds")}};
    } catch (const Json::exception&) {
        throw InputError(place, "", damaged);
    }
}

Scenario scenario_of_row(const std::filesystem::path& folder, std::int64_t row,
                         const std::vector<std::string>& changes) {
    const Recipe recipe = Recipe::read(folder);
    const PointGrid grid{Document{recipe.text, recipe.file, recipe.grid.changes}, recipe.grid};
    const std::int64_t rows = static_cast<std::int64_t>(grid.points()) * grid.seeds();
    if (row < 1 || row > rows)
        throw InputError(fmt::format("there is no row {}. This sweep's rows are 1 to {}", row, rows));
    return scenario_at(grid, static_cast<std::size_t>(row - 1), changes);
}

}  // namespace weir
