#include <iterator>

#include <fmt/format.h>

#include "weir/report.hpp"

namespace weir {

std::string links_csv(const Results& results) {
    std::string csv = "from,to,busy_ns,blocked_ns,idle_ns,utilization,buffer_bytes,peak_bytes\n";
    for (const LinkUse& link : results.links) {
        // What a node's buffers hold is not tracked.
        const std::string peak = link.to.is_node ? "" : fmt::to_string(link.peak.count);
        fmt::format_to(std::back_inserter(csv), "{},{},{},{},{},{:.6f},{},{}\n", link.from.name(),
                       link.to.name(), in_nanoseconds(link.busy), in_nanoseconds(link.blocked),
                       in_nanoseconds(link.idle), link.utilization(), link.buffer.count, peak);
    }
    return csv;
}

}  // namespace weir
