#include "weir/wording.hpp"

#include <cmath>

#include <fmt/format.h>

namespace weir {
namespace {

std::string scaled(double amount, double step, std::initializer_list<std::string_view> units) {
    const auto* unit = units.begin();
    for (; amount >= step && unit + 1 != units.end(); ++unit) amount /= step;
    return amount < 1000 ? fmt::format("{:.4g} {}", amount, *unit) : fmt::format("{:.0f} {}", amount, *unit);
}

}  // namespace

std::string spoken(Time time) { return spoken_ns(in_nanoseconds(time)); }

std::string spoken_ns(double nanoseconds) {
    return scaled(std::round(nanoseconds * 1e3) / 1e3, 1000, {"ns", "us", "ms", "s"});
}

std::string spoken(Bytes size) {
    return scaled(static_cast<double>(size.count), 1024, {"B", "KiB", "MiB", "GiB", "TiB"});
}

std::string percent(double share) {
    return share < 1 ? fmt::format("{:.3g}%", 100 * share) : fmt::format("{:.0f}%", 100 * share);
}

std::string grouped(std::int64_t number) {
    return number < 1000 ? fmt::to_string(number)
                         : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::int64_t number, std::string_view noun) {
    const std::string_view plural = noun.ends_with("ch") || noun.ends_with("ss") ? "es" : "s";
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural);
}

}  // namespace weir
