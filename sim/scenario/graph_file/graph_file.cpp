#include "weir/graph_file.hpp"

#include <algorithm>
#include <filesystem>

#include "sim/scenario/scalar.hpp"
#include "weir/limits.hpp"
#include "weir/text.hpp"

namespace weir {

const GraphFile::Attribute* GraphFile::Attributes::find(std::string_view name) const {
    const auto found = std::ranges::find(rbegin(), rend(), name, &Attribute::name);
    return found == rend() ? nullptr : &*found;
}

std::uint32_t GraphFile::vertex(const std::string& name, const Place& place) {
    const auto [found, is_new] = numbers.try_emplace(name, static_cast<std::uint32_t>(vertices.size()));
    if (is_new) vertices.push_back({name, place});
    return found->second;
}

GraphFile read_graph(const Setting& file) {
    const std::string bytes = read_file(file.text, limits::graph_bytes, file.place, file.path);
    const std::string ending = lower_case(std::filesystem::path{file.text}.extension().string());
    const Place place = Place::in(file.text);
    std::string_view text = bytes;
    if (text.find('\0') != std::string_view::npos)
        throw InputError(place, "", "this is not UTF-8 text. Save it as UTF-8");
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (ending == ".dot" || ending == ".gv") return read_dot(text, place);
    return ending == ".graphml" || ending == ".xml" ? read_graphml(text, place) : read_edge_list(text, place);
}

Setting setting_of(const GraphFile::Attribute& attribute, const Parameter& parameter) {
    Setting setting;
    setting.key = setting.path = parameter.name;
    setting.text = trimmed(attribute.value);
    setting.place = attribute.place;
    setting.given = true;
    read_scalar(setting, parameter, {});
    return setting;
}

}  // namespace weir
