#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weir::command {

enum class Status : std::uint8_t { good = 0, bad_outcome = 1, bad_input = 2, bug = 70 };

/// What the command line said. Each command reads its own.
struct Arguments {
    std::string file;
    std::vector<std::string> paths;
    std::string topic;
    std::vector<std::string> changes;
    std::string links;
    std::string ranks;
    std::string junit;
    std::string scenario;
    int jobs = 1;
    bool json = false;
    bool markdown = false;
};

Status run(const Arguments& arguments);
Status fit(const Arguments& arguments);
Status test(const Arguments& arguments);
Status example(const Arguments& arguments);
Status describe(const Arguments& arguments);
Status schema(const Arguments& arguments);

}  // namespace weir::command
