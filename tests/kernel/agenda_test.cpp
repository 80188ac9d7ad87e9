#include "sim/kernel/agenda.hpp"

#include <map>
#include <set>

#include "tests/catch.hpp"
#include "weir/random.hpp"

namespace weir::test {
namespace {

enum class Kind : std::uint8_t { steady, erratic, unlined };
using TestAgenda = Agenda<Kind, 2, std::uint32_t>;

std::multiset<std::uint32_t> take_instant(TestAgenda& agenda, Time now) {
    std::multiset<std::uint32_t> taken;
    for (const Kind kind : {Kind::steady, Kind::erratic}) {
        if (agenda.line(kind).earliest() != now) continue;
        const auto pending = agenda.line(kind).pending();
        for (const std::uint32_t event : pending.first(agenda.line(kind).take_run())) taken.insert(event);
    }
    const auto ignore = [](const TestAgenda::Stray&) {};
    if (agenda.strays().next() == now) {
        agenda.strays().take([&](const TestAgenda::Stray& stray) { taken.insert(stray.event); }, ignore,
                             ignore);
    }
    return taken;
}

TEST_CASE("the agenda hands out each instant's events as a sorted map does") {
    const Time step{GENERATE(1, 1000, 5120, 10'000'000)};
    const std::uint32_t crowd = GENERATE(3U, 300U);
    Random random{crowd};
    TestAgenda agenda{step};
    std::map<Time, std::multiset<std::uint32_t>> expected;
    std::uint32_t serial = 0;
    Time now{};
    const auto add = [&] {
        const auto kind = static_cast<Kind>(random.below(3));
        // From no delay to one far beyond the calendar's ring.
        const Time delay = kind == Kind::steady ? 7 * step : Time{random.below(1U << random.below(31))};
        const bool wanted = random.below(8) != 0;
        agenda.schedule_if(wanted, kind, now + delay, ++serial);
        if (wanted) expected[now + delay].insert(serial);
    };
    while (serial < 20'000 || !expected.empty()) {
        while (serial < 20'000 && (expected.size() < crowd || random.below(2) == 0)) add();
        now = expected.begin()->first;
        REQUIRE(agenda.next() == now);
        REQUIRE(take_instant(agenda, now) == expected.begin()->second);
        expected.erase(expected.begin());
    }
    CHECK(agenda.next() == never);
}

}  // namespace
}  // namespace weir::test
