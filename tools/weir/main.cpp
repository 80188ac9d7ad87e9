#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>
#include <new>
#include <system_error>
#include <thread>

#include <CLI/CLI.hpp>

#include "commands.hpp"
#include "output_file.hpp"
#include "weir/error.hpp"
#include "weir/report.hpp"

namespace weir::command {
namespace {

void add_scenario_options(CLI::App& command, Arguments& arguments) {
    command
        .add_option("--set", arguments.changes, "Change a key: a dotted path, and a YAML value. Repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_flag("--json", arguments.json, "Print one JSON object in place of the summary");
}

Status dispatch(int count, char** words) {
    Arguments arguments;
    arguments.jobs = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
    Status status = Status::good;
    CLI::App app{"Weir simulates interconnects, and gives every run a verdict and a cause.", "weir"};
    app.set_version_flag("--version", "weir " + std::string{version()});
    app.require_subcommand(1);
    std::vector<std::string> names;
    const auto add = [&](const std::string& name, const std::string& help,
                         Status (*action)(const Arguments&)) {
        names.push_back(name);
        return app.add_subcommand(name, help)->callback([&, action] { status = action(arguments); });
    };

    CLI::App* running = add("run", "Simulate one scenario", run);
    running->add_option("FILE", arguments.file, "A scenario in YAML")->required();
    running->add_option("--links", arguments.links, "Write each link's busy, blocked and idle time")
        ->type_name("FILE.csv");
    running->add_option("--ranks", arguments.ranks, "Write each rank's compute, overhead and waiting time")
        ->type_name("FILE.csv");
    add_scenario_options(*running, arguments);

    CLI::App* testing = add("test", "Hold scenarios to their expect:", test);
    testing->add_option("PATH", arguments.paths, "Scenario files, or folders of them")->required();
    testing->add_option("--junit", arguments.junit, "Write the results as JUnit XML")->type_name("FILE");
    testing->add_option("--jobs", arguments.jobs, "How many to run at once. Default: one for each core")
        ->check(CLI::Range(1, 4096));
    add_scenario_options(*testing, arguments);

    CLI::App* fitting =
        add("fit", "Fit alpha and beta to a scenario's machine, or to ping-pong measurements", fit);
    fitting
        ->add_option("FILE", arguments.file,
                     "A .yaml scenario, or osu_latency, IMB PingPong, NetPIPE or CSV output")
        ->required();
    fitting->add_option("--scenario", arguments.scenario, "Write a calibrated scenario")
        ->type_name("OUT.yaml");
    add_scenario_options(*fitting, arguments);

    add("example", "List the shipped scenarios, or print one", example)->add_option("NAME", arguments.topic);
    CLI::App* describing = add("describe", "Explain a key or a model", describe);
    CLI::Option* key = describing->add_option("KEY", arguments.topic, "Such as switch.buffer or torus");
    describing->add_flag("--markdown", arguments.markdown, "Print the whole reference page")->excludes(key);
    add("schema", "Print a JSON Schema of scenarios, for editors", schema);

    if (count > 1 && words[1][0] != '-' && std::ranges::count(names, words[1]) == 0) {
        throw InputError("there is no command '" + std::string{words[1]} + "'. " +
                         suggestion(words[1], names));
    }
    try {
        app.parse(count, words);
    } catch (const CLI::ParseError& error) {
        if (count == 1) std::cerr << app.help();
        return app.exit(error) == 0 ? Status::good : Status::bad_input;
    }
    if (std::fflush(stdout) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return status;
}

Status guarded(int count, char** words) {
    try {
        explain_interrupts();
        return dispatch(count, words);
    } catch (const InputError& error) {
        std::cerr << "error: " << error.what() << '\n';
    } catch (const std::system_error& error) {
        std::cerr << "error: " << error.what() << '\n';
    } catch (const std::bad_alloc&) {
        std::cerr << "error: the scenario needs more memory than there is. Use fewer nodes, smaller buffers "
                     "or larger "
                     "packets\n";
    } catch (const std::exception& error) {
        std::cerr << "This is a bug in Weir: " << error.what() << ". Please report it, with the scenario.\n";
        return Status::bug;
    }
    return Status::bad_input;
}

}  // namespace
}  // namespace weir::command

int main(int count, char** words) { return static_cast<int>(weir::command::guarded(count, words)); }
