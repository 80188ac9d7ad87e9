#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weir/units.hpp"

// Figures for people to read: rounded, and in a unit that suits them.
namespace weir {

std::string spoken(Time time);
std::string spoken_ns(double nanoseconds);
std::string spoken(Bytes size);
std::string percent(double share);
/// With commas between thousands.
std::string grouped(std::int64_t number);
/// "1 link", "4,096 links".
std::string counted(std::int64_t number, std::string_view noun);

}  // namespace weir
