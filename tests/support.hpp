#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tests/catch.hpp"
#include "weir/run.hpp"

namespace weir::test {

/// As `--set` takes them.
using Changes = std::vector<std::string>;

/// Saturating uniform traffic on 8 ports. A cycle is 1 ns.
inline constexpr std::string_view traffic = R"(
topology: {kind: crossbar, nodes: 8}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 1 cycle}
switch: {latency: 1 cycle, buffer: 8 flits}
run: {warmup: 2000 cycles, measure: 20000 cycles}
workloads:
  main: {kind: traffic, pattern: {kind: uniform, self: true}, size: 1 flit, load: 100%}
)";

/// One message of 4 flits along a line of 4 switches. A cycle is 1 ns.
inline constexpr std::string_view one_message = R"(
topology: {kind: mesh, dims: [4]}
packet: {flit: 16 B}
link: {bandwidth: 16 GB/s, latency: 5 cycles}
switch: {latency: 2 cycles}
workloads:
  main: {kind: messages, list: [{from: 0, to: 3, size: 4 flits}]}
)";

/// 1 MB takes 80 us at the default 100 Gb/s, and the way through the switch 200 ns.
inline constexpr std::string_view megabyte = R"(topology: {kind: crossbar, nodes: 9}
workloads:
  main: {kind: messages, list: [{from: 1, to: 0, size: 1 MB}]}
)";

/// 64 KiB from rank 0 to rank 1, where alpha is 400 + 1,000 + 400 ns and a byte takes 0.08 ns.
inline constexpr std::string_view two_ranks = R"(topology: {kind: ideal, nodes: 2}
link: {bandwidth: 12.5 GB/s, latency: 1 us}
node: {send_overhead: 400 ns, receive_overhead: 400 ns}
params: {size: 64 KiB}
workloads:
  app:
    kind: program
    steps:
      - {when: rank == 0, send: {to: 1, size: $size}}
      - {when: rank == 1, recv: {from: 0}}
)";

/// The change that gives `two_ranks` other steps, which are written without the brackets around them.
inline std::string steps(std::string_view list) {
    return std::string{"workloads.app.steps=["}.append(list).append("]");
}

Changes operator+(Changes first, const Changes& second);

/// Runs under the audit.
Results simulate(std::string_view scenario, const Changes& changes = {});
/// The first workload's results, from a run that must complete.
WorkloadResults measure(std::string_view scenario, const Changes& changes = {});
double slowest_ns(const WorkloadResults& workload);
double mean_ns(const WorkloadResults& workload);
double finish_ns(const WorkloadResults& workload);
/// The message with which a scenario is refused, or nothing if it runs.
std::string refusal(std::string_view scenario, const Changes& changes = {});
/// The JSON of a run, less what may differ between two.
std::string repeatable_json(const Scenario& scenario, const RunOptions& options = {});

/// A folder that lasts as long as this does.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder(Folder&&) = delete;
    Folder& operator=(const Folder&) = delete;
    Folder& operator=(Folder&&) = delete;
    ~Folder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path with(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

}  // namespace weir::test
