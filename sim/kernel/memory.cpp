#include "weir/memory.hpp"

#include <algorithm>
#include <fstream>
#include <new>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace weir {
namespace {

class HugePages final : public std::pmr::memory_resource {
    static constexpr std::size_t page = std::size_t{2} << 20U;

    static bool is_large(std::size_t bytes) { return bytes >= page / 2; }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        if (!is_large(bytes)) return ::operator new(bytes, std::align_val_t{alignment});
        const std::size_t whole_pages = (bytes + page - 1) / page * page;
        void* block = ::operator new(whole_pages, std::align_val_t{page});
        madvise(block, whole_pages, MADV_HUGEPAGE);  // Only advice, so a refusal is harmless
        return block;
    }

    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        ::operator delete(block, std::align_val_t{is_large(bytes) ? page : alignment});
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

}  // namespace

std::pmr::memory_resource* huge_pages() {
    static HugePages resource;
    return &resource;
}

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
