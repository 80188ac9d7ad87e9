#include "weir/memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <memory>
#include <new>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace weir {
namespace {

constexpr std::size_t page = std::size_t{2} << 20U;

class HugePages final : public std::pmr::memory_resource {
    static bool is_large(std::size_t bytes) { return bytes >= page / 2; }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (!is_large(bytes)) return ::operator new(bytes, std::align_val_t{alignment});
        const std::size_t whole_pages = (bytes + page - 1) / page * page;
        void* block = ::operator new(whole_pages, std::align_val_t{page});
        advise_huge_pages(block, whole_pages);
        return block;
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        ::operator delete(block, std::align_val_t{is_large(bytes) ? page : alignment});
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

/// A container's limit is at the root, and a batch job's further down.
double control_group_limit() {
    std::string group;
    for (std::ifstream groups{"/proc/self/cgroup"};
         std::getline(groups, group) && !group.starts_with("0::");) {
    }
    double least = std::numeric_limits<double>::infinity();
    std::filesystem::path folder = "/sys/fs/cgroup";
    for (const std::filesystem::path& part : std::filesystem::path{group}) {
        if (part != "0::") folder /= part;
        if (double limit = 0; std::ifstream{folder / "memory.max"} >> limit) least = std::min(least, limit);
    }
    return least;
}

double in_bytes(double pages) { return pages * static_cast<double>(sysconf(_SC_PAGESIZE)); }

}  // namespace

std::pmr::memory_resource* huge_pages() {
    static HugePages resource;
    return &resource;
}

void advise_huge_pages(void* block, std::size_t bytes) {
    // Only advice, so a refusal is harmless.
    if (std::align(page, page, block, bytes) != nullptr) madvise(block, bytes / page * page, MADV_HUGEPAGE);
}

double memory_available() {
    static const double machine =
        std::min(in_bytes(static_cast<double>(sysconf(_SC_PHYS_PAGES))), control_group_limit());
    double bytes = machine;
    if (rlimit own{}; getrlimit(RLIMIT_AS, &own) == 0)
        bytes = std::min(bytes, static_cast<double>(own.rlim_cur));
    return bytes;
}

double memory_in_use() {
    double mapped = 0;
    double resident = 0;
    std::ifstream{"/proc/self/statm"} >> mapped >> resident;
    return in_bytes(resident);
}

}  // namespace weir
