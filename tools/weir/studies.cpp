#include <chrono>

#include <fmt/format.h>

#include "commands.hpp"
#include "interrupts.hpp"
#include "progress_line.hpp"

namespace weir::command {
namespace {

SweepResults sweep_with_progress(const Arguments& arguments) {
    using Clock = std::chrono::steady_clock;
    SweepGrid grid = arguments.grid;
    grid.changes = arguments.changes;
    SweepOptions options{.shard = arguments.shard.empty() ? Shard{} : Shard::named(arguments.shard)};
    options.jobs = arguments.jobs_for(options.shard);
    ProgressLine line;
    Clock::time_point start;
    options.on_progress = [&](const SweepProgress& progress) {
        if (progress.done == 0) start = Clock::now();
        line.show([&] {
            return status_line(progress, std::chrono::duration<double>(Clock::now() - start).count());
        });
    };
    options.on_warning = [&](const std::string& warning) { line.warn(warning); };
    return weir::sweep(arguments.file, arguments.folder, grid, options);
}

SearchResults search_with_progress(const Arguments& arguments) {
    SearchOptions options = arguments.search;
    options.wants_largest = !arguments.largest.empty();
    if (options.wants_largest) options.key = arguments.largest;
    if (options.key.empty()) throw InputError("say what to search for, with --smallest KEY or --largest KEY");
    options.changes = arguments.changes;
    options.jobs = arguments.jobs_for();
    ProgressLine line;
    options.on_probe = [&](const Probe& probe) {
        line.show(
            [&] { return fmt::format("searching: {} {}", probe.value, probe.meets ? "meets" : "fails"); });
    };
    return weir::search(arguments.file, options);
}

}  // namespace

Status sweep(const Arguments& arguments) {
    if (arguments.folder.empty()) throw InputError("-o needs the name of a folder");
    explain_interrupts("\nInterrupted. Finished runs are kept, and the same command runs the rest.\n");
    const SweepResults results = sweep_with_progress(arguments);
    fmt::print("{}", arguments.json ? json_text(results) : summary(results));
    return results.failed_rows == 0 ? Status::good : Status::bad_outcome;
}

Status search(const Arguments& arguments) {
    const SearchResults results = search_with_progress(arguments);
    fmt::print("{}", arguments.json ? json_text(results) : summary(results));
    if (arguments.json && !results.disagreeing.empty())
        fmt::print(stderr, "warning: the runs disagree: {} fails although {} does not.\n",
                   results.disagreeing.front().value, results.answer.value_or(Probe{}).value);
    return results.answer ? Status::good : Status::bad_outcome;
}

}  // namespace weir::command
