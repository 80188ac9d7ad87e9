#include "weir/scenario.hpp"

#include "sim/scenario/document.hpp"

namespace weir {

Scenario Scenario::load(const std::filesystem::path& file, const std::vector<std::string>& changes) {
    return parse(Document::text_of(file), file, changes);
}

Scenario Scenario::parse(std::string_view text, const std::filesystem::path& file,
                         const std::vector<std::string>& changes) {
    return Document{text, file, changes}.resolve();
}

Units Scenario::units() const {
    const Setting& packet = settings_["packet"];
    const Bytes flit = packet["flit"].size({});
    return {flit, packet["payload"].size({flit, {}}), flit / settings_["link"]["bandwidth"].rate()};
}

Time Scenario::time(std::string_view text, std::string_view name) const {
    const Value value{Value::Shape::scalar, std::string{text}, Place::in(std::string{name})};
    return Checker{{}}.check(value, Parameter{"", Type::time, ""}, "", "").time(units());
}

}  // namespace weir
