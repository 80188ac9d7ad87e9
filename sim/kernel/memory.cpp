#include "sim/kernel/memory.hpp"

#include <algorithm>
#include <fstream>
#include <sys/resource.h>
#include <unistd.h>

namespace weir {

double memory_available() {
    double bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0)
        bytes = std::min(bytes, static_cast<double>(own.rlim_cur));
    if (double container = 0; std::ifstream{"/sys/fs/cgroup/memory.max"} >> container) {
        bytes = std::min(bytes, container);
    }
    return bytes;
}

}  // namespace weir
