#include <fmt/format.h>

#include "tests/support.hpp"
#include "weir/limits.hpp"

namespace weir::test {
namespace {

std::string after_megabyte(std::string_view more) { return std::string{megabyte}.append(more); }

TEST_CASE("what yaml-cpp would let through is refused at its place") {
    const auto [more, message] = GENERATE(table<std::string, std::string>({
        {"topology: {kind: crossbar, nodes: 4}", "test.yaml:4:1: topology: this key is repeated from line 1"},
        {"title: \"never closed\nlink: {latency: 1 ns}\n", "never closed"},
        {"---\nlink: {latency: 1 ns}\n", "test.yaml:5:1: a second YAML document"},
        {"x-loop: &loop [*loop]", "test.yaml:4:16: x-loop.0: an alias cannot stand inside"},
        {"title: !wow", "quotes"},
        {"link: {latency: 1 ns", "closing bracket"},
        {"link:\n\tlatency: 1 ns", "test.yaml:5:"},
    }));
    CHECK_THAT(refusal(after_megabyte(more)), says(message));
}

TEST_CASE("a file that is no scenario is refused") {
    CHECK_THAT(refusal(""), says("topology"));
    CHECK_THAT(refusal(","), says("test.yaml:1:"));
    CHECK_THAT(refusal("- a list"), says("mapping"));
    CHECK_THAT(refusal("  " + after_megabyte("")), says("indented"));
}

TEST_CASE("input past a limit is refused") {
    CHECK_THAT(refusal(after_megabyte("x-deep: " + std::string(100'000, '['))), says("32 levels"));
    std::string bomb = "x-0: &a0 [0, 0, 0, 0]\n";
    for (int level = 1; level < 25; ++level)
        bomb += fmt::format("x-{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", level, level - 1);
    CHECK_THAT(refusal(after_megabyte(bomb)), says("2000000 values"));
    const Folder folder;
    CHECK_THROWS_WITH(Scenario::load(folder.with("big.yaml", std::string(limits::scenario_bytes + 1, '#'))),
                      says("limit"));
}

TEST_CASE("anchors merge, and own keys win") {
    const std::string text =
        after_megabyte("x-slow: &slow {bandwidth: 10 Gb/s, latency: 1 us}\nlink: {latency: 0, <<: *slow}");
    CHECK_THAT(finish_ns(measure(text)), exactly(800'000 + 100));
}

TEST_CASE("a scenario saved with other line ends or encodings gives the same result") {
    const std::string text =
        "title: Gr\u00F6\u00DFe\r\ntopology: {kind: crossbar, nodes: 2}\r\n\r\nlink: {bandwidth: 100Gbps, "
        "latency: 0.05 \u00B5s}\r\n"
        "workloads:\r\n  main: {kind: messages, list: [{from: 0, to: 1, size: 64B}]}\r\n";
    CHECK_THAT(slowest_ns(measure("\xEF\xBB\xBF" + text)), exactly(205.12));
    std::string lone_returns{megabyte};
    std::ranges::replace(lone_returns, '\n', '\r');
    CHECK_THAT(finish_ns(measure(lone_returns)), exactly(80'200));
    std::string utf16 = "\xFF\xFE";
    for (const char letter : megabyte) utf16 += {letter, '\0'};
    CHECK_THAT(finish_ns(measure(utf16)), exactly(80'200));
}

}  // namespace
}  // namespace weir::test
