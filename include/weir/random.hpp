#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

namespace weir {

/// A random stream named by seed and identity, so that no draw depends on who else has drawn.
/// The generator is SplitMix64. The standard distributions differ between libraries, so none is used.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(scramble(seed + step)) {}

    [[nodiscard]] constexpr Random stream(std::uint64_t identity) const {
        return Random{state_ ^ (identity * step)};
    }

    [[nodiscard]] constexpr Random stream(std::string_view name) const {
        Random named = *this;
        for (const char letter : name) named = named.stream(static_cast<unsigned char>(letter));
        return named;
    }

    /// A hash of the seed, until something is drawn.
    [[nodiscard]] constexpr std::uint64_t state() const { return state_; }
    constexpr std::uint64_t bits() { return scramble(state_ += step); }

    /// From 0 to count - 1.
    constexpr std::uint32_t below(std::uint32_t count) {
        return static_cast<std::uint32_t>((static_cast<__uint128_t>(bits()) * count) >> 64U);
    }

    /// Above 0, up to and including 1.
    constexpr double unit() { return static_cast<double>((bits() >> 11U) + 1) * 0x1p-53; }

    /// With mean 1.
    double exponential() { return -std::log(unit()); }

private:
    static constexpr std::uint64_t step = 0x9E3779B97F4A7C15;

    static constexpr std::uint64_t scramble(std::uint64_t value) {
        value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9;
        value = (value ^ (value >> 27U)) * 0x94D049BB133111EB;
        return value ^ (value >> 31U);
    }

    std::uint64_t state_;
};

}  // namespace weir
