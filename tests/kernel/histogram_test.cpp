#include "sim/kernel/histogram.hpp"

#include "tests/catch.hpp"

namespace weir::test {
namespace {

TEST_CASE("percentiles are within 0.4% of the exact ones, however the times were split") {
    Histogram odd;
    Histogram all;
    for (std::int64_t value = 1; value <= 100'000; ++value)
        (value % 2 == 1 ? odd : all).add(Time{value * 1000});
    all.add(odd);
    CHECK(all.count() == 100'000);
    CHECK_THAT(all.mean_ns(), exactly(50'000.5));
    CHECK_THAT(in_nanoseconds(all.percentile(500)), within(0.004, 50'000));
    CHECK_THAT(in_nanoseconds(all.percentile(990)), within(0.004, 99'000));
    CHECK(all.percentile(1000) == Time{100'000'000});
    CHECK(all.least() == Time{1000});
}

TEST_CASE("a sum of the longest times does not wrap") {
    Histogram times;
    for (int count = 0; count < 100; ++count) times.add(end_of_time);
    CHECK_THAT(times.mean_ns(), exactly(4e15));
}

}  // namespace
}  // namespace weir::test
