#include "weir/protocol.hpp"

#include <algorithm>
#include <cmath>

namespace weir {

Parameter Room::key(std::string name, std::string help) {
    return Parameter{std::move(name), Type::size, std::move(help) + " In bytes, or as `64 messages`."}
        .or_words({"unlimited"})
        .by_default("unlimited");
}

Room Room::from(const Setting& setting, const Units& units) {
    Room room{.setting = &setting};
    if (setting.is("unlimited")) return room;
    if (setting.scale != Setting::Scale::messages) {
        room.bytes = setting.size(units).count;
    } else if (setting.number() == std::floor(setting.number()) && setting.number() < 1e15) {
        room.messages = setting.integer();
    } else {
        setting.fail("is not a whole number of messages below 10^15");
    }
    return room;
}

Time backed_off(Time first, double factor, const Sender& sender) {
    constexpr double longest = 1e12;
    double delay = std::max(in_picoseconds(first), 1e3);
    for (std::uint32_t sent = 1; sent < sender.transmissions() && delay < longest; ++sent) delay *= factor;
    return std::max(rounded_time(std::min(delay, longest)), first);
}

}  // namespace weir
