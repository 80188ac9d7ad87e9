#include <cmath>
#include <limits>

#include <boost/math/distributions/students_t.hpp>

#include "weir/sweep.hpp"

namespace weir {

Estimate estimate_of(const std::vector<double>& samples) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (samples.size() < 2) return {samples.empty() ? none : samples.front(), none};
    const auto count = static_cast<double>(samples.size());
    // Measured from the first, so that equal samples give that very number.
    double shift = 0;
    for (const double sample : samples) shift += (sample - samples.front()) / count;
    const double mean = samples.front() + shift;
    double squares = 0;
    for (const double sample : samples) squares += (sample - mean) * (sample - mean);
    if (squares == 0) return {mean, 0};

    // The quantile is slow, and a sweep asks for the same one again and again.
    static thread_local std::pair<double, double> latest{0, 0};
    if (latest.first != count) latest = {count, quantile(boost::math::students_t{count - 1}, 0.975)};
    return {mean, latest.second * std::sqrt(squares / (count - 1) / count)};
}

}  // namespace weir
