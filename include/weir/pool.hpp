#pragma once

#include <array>
#include <cstdint>
#include <new>
#include <vector>

#include "weir/memory.hpp"

namespace weir {

using Handle = std::uint32_t;
inline constexpr Handle no_handle = ~Handle{0};

/// Records that come and go, and that never move meanwhile.
template <class Record>
class Pool {
public:
    Pool() = default;
    Pool(const Pool&) = delete;
    Pool(Pool&&) noexcept = default;
    Pool& operator=(const Pool&) = delete;
    Pool& operator=(Pool&&) noexcept = default;
    ~Pool() = default;

    Record& operator[](Handle handle) { return *address_of(handle); }
    const Record& operator[](Handle handle) const { return *address_of(handle); }
    /// Every handle is below this. A record that was removed keeps its last value.
    [[nodiscard]] Handle extent() const { return extent_; }
    [[nodiscard]] std::int64_t live() const { return extent_ - static_cast<std::int64_t>(spare_count_); }

    Handle add(const Record& record) {
        return make([&] { return record; });
    }

    /// Builds the record in its place, which spares a copy of fields that were only just written.
    template <class Maker>
    [[gnu::always_inline]] Handle make(const Maker& maker) {
        if (spare_count_ == 0) grow();
        const Handle handle = spare_[--spare_count_];
        new (&(*this)[handle]) Record(maker());
        return handle;
    }

    void remove(Handle handle) { spare_[spare_count_++] = handle; }

private:
    static constexpr Handle chunk_size = 1024;
    using Chunk = std::array<Record, chunk_size>;

    /// Without the laundering, GCC works the address out again for each field.
    [[nodiscard]] Record* address_of(Handle handle) const {
        return std::launder(&(*chunks_[handle / chunk_size])[handle % chunk_size]);
    }

    [[gnu::noinline]] void grow() {
        // Each record brings others with it, and running out should be an error and not the kernel's kill.
        if (chunks_.size() % chunk_size == chunk_size - 1 &&
            (4.0 * extent_ * sizeof(Record) > memory_available() || extent_ > no_handle / 2)) {
            throw std::bad_alloc{};
        }
        if (blocks_.empty() || blocks_.back().size() == blocks_.back().capacity())
            reserve_on_huge_pages(blocks_.emplace_back(), chunks_.size() / 2 + 1);
        chunks_.push_back(&blocks_.back().emplace_back());
        extent_ += chunk_size;
        spare_.resize(extent_);
        for (Handle fresh = 1; fresh <= chunk_size; ++fresh) remove(extent_ - fresh);
    }

    std::vector<std::vector<Chunk>> blocks_;  ///< Each keeps to the room that it started with
    std::vector<Chunk*> chunks_;
    std::vector<Handle> spare_;  ///< With room for all, so that `remove` needs no test
    std::size_t spare_count_ = 0;
    Handle extent_ = 0;
};

/// A queue of a Pool's records, linked through their member `next`.
struct Chain {
    Handle front = no_handle;
    Handle back = no_handle;

    [[nodiscard]] bool empty() const { return front == no_handle; }

    template <class Record>
    void push(Pool<Record>& pool, Handle handle) {
        pool[handle].next = no_handle;
        (empty() ? front : pool[back].next) = handle;
        back = handle;
    }

    template <class Record>
    Handle pop(const Pool<Record>& pool) {
        const Handle first = front;
        front = pool[first].next;
        return first;
    }
};

}  // namespace weir
