#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sched.h>
#include <thread>

#include <fmt/format.h>

#include "weir/sweep.hpp"
#include "weir/text.hpp"

namespace weir {
namespace {

using Number = std::optional<std::uint32_t>;

Number number_in(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc{} && end == text.end() ? Number{number} : std::nullopt;
}

std::string_view variable(const char* name) {
    const char* value = secure_getenv(name);
    return value != nullptr ? value : "";
}

Number number_of(const char* name) { return number_in(variable(name)); }

/// Among the processes of one mpirun or srun.
std::optional<Shard> launched_task() {
    const auto task = [](const char* index, const char* count,
                         std::uint32_t neighbours) -> std::optional<Shard> {
        if (!number_of(index) || !number_of(count)) return std::nullopt;
        return Shard{number_of(index).value_or(0), number_of(count).value_or(1), neighbours};
    };
    // An mpirun inside a Slurm job inherits Slurm's variables, so it is asked first.
    if (auto shard = task("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
                          number_of("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(1)))
        return shard;
    if (auto shard = task("PMI_RANK", "PMI_SIZE", number_of("MPI_LOCALNRANKS").value_or(1))) return shard;
    // A batch script sees its job's count of tasks, but is the only one that runs.
    if (variable("ENVIRONMENT") == "BATCH" && variable("SLURM_STEP_ID").empty()) return Shard{};
    const std::string_view each = variable("SLURM_STEP_TASKS_PER_NODE");
    return task("SLURM_PROCID", number_of("SLURM_STEP_NUM_TASKS") ? "SLURM_STEP_NUM_TASKS" : "SLURM_NTASKS",
                number_in(each.substr(0, each.find_first_of("(,"))).value_or(1));
}

std::optional<Shard> array_task() {
    const Number id = number_of("SLURM_ARRAY_TASK_ID");
    const Number count = number_of("SLURM_ARRAY_TASK_COUNT");
    if (!id || !count) return std::nullopt;
    const std::uint32_t first = number_of("SLURM_ARRAY_TASK_MIN").value_or(0);
    const std::uint32_t last = number_of("SLURM_ARRAY_TASK_MAX").value_or(first + *count - 1);
    const std::uint32_t step = std::max(number_of("SLURM_ARRAY_TASK_STEP").value_or(1), 1U);
    if ((last - first) / step + 1 != *count)
        throw InputError(
            "--shard auto: this job array's indices are not evenly spaced, so a task cannot tell its place. "
            "Use a range, such as --array=0-7");
    return Shard{(*id - first) / step, *count};
}

Shard from_launcher() {
    const std::optional<Shard> task = launched_task();
    const std::optional<Shard> array = array_task();
    if (!task && !array)
        throw InputError(
            "--shard auto: this was not started by Slurm or mpirun. Give --shard I/N, or leave it out");
    Shard shard = task.value_or(Shard{});
    if (array) {
        shard.index += array->index * shard.count;
        shard.count *= array->count;
    }
    shard.cores = number_of("SLURM_CPUS_PER_TASK")
                      .value_or(number_of("SLURM_CPUS_ON_NODE").value_or(0) / std::max(shard.neighbours, 1U));
    return shard;
}

}  // namespace

Shard Shard::named(std::string_view text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    Shard shard = text == "auto"
                      ? from_launcher()
                      : Shard{number_in(text.substr(0, slash)).value_or(~0U),
                              number_in(text.substr(std::min(slash + 1, text.size()))).value_or(0)};
    if (shard.index >= shard.count)
        throw InputError(
            fmt::format("--shard {}: write I/N with I from 0 to N - 1, or auto", in_quotes(text)));
    shard.neighbours = std::max(shard.neighbours, 1U);
    return shard;
}

unsigned Shard::jobs() const {
    unsigned usable = std::thread::hardware_concurrency() / neighbours;
    if (cpu_set_t allowed{}; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        usable = std::min(usable, static_cast<unsigned>(CPU_COUNT(&allowed)));
    return std::max(cores > 0 ? std::min(usable, cores) : usable, 1U);
}

}  // namespace weir
