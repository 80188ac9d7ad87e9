#include "collectives.hpp"

#include <algorithm>
#include <bit>
#include <limits>

// A round's receive is posted before its send starts, so none of these counts on buffering.
namespace weir {
namespace {

using Number = std::int64_t;
constexpr Number nobody = Round::nobody;

Number bit(Number index) { return Number{1} << index; }
Number ceil_log2(Number value) {
    return static_cast<Number>(std::bit_width(static_cast<std::uint64_t>(value - 1)));
}
Number floor_log2(Number value) { return ceil_log2(value + 1) - 1; }
/// For a value within one lap of the ring.
Number wrapped(Number value, Number ranks) {
    if (value < 0) return value + ranks;
    return value >= ranks ? value - ranks : value;
}
/// Of `count` blocks from `first` on, when `bytes` are cut as evenly as can be into `blocks`.
Number bytes_of(Number first, Number count, Number blocks, Number bytes) {
    const Number each = bytes / blocks;
    return count * each + std::clamp(bytes - each * blocks - first, Number{0}, count);
}

Round shifted(const Member& me, Number distance, Number bytes, Number phase) {
    return {wrapped(me.rank + distance, me.ranks), bytes, wrapped(me.rank - distance, me.ranks), phase};
}

bool dissemination(const Member& me, Number index, Round& round) {
    if (index >= ceil_log2(me.ranks)) return false;
    round = shifted(me, bit(index), 0, index);
    return true;
}

/// What a message down or up a binomial tree holds.
enum class Cargo : std::uint8_t { whole, block_each, share_each };

/// The largest subtree is served first on the way down, and heard last on the way up.
template <bool goes_down, Cargo cargo>
bool binomial(const Member& me, Number index, Round& round) {
    const Number levels = ceil_log2(me.ranks);
    if (index >= levels) return false;
    const Number distance = bit(goes_down ? levels - 1 - index : index);
    const Number child = me.rank | distance;
    round = {.phase = index};
    if (me.rank % distance != 0 || child >= me.ranks) return true;
    const Number below = std::min(distance, me.ranks - child);
    round.bytes = cargo == Cargo::block_each ? below * me.bytes : me.bytes;
    if (cargo == Cargo::share_each) round.bytes = bytes_of(child, below, me.ranks, me.bytes);
    ((me.rank == child) == goes_down ? round.from : round.to) = me.rank ^ distance;
    return true;
}

template <bool goes_down>
bool linear(const Member& me, Number index, Round& round) {
    const bool is_root = me.rank == 0;
    if (index >= (is_root ? me.ranks - 1 : 1)) return false;
    round = {.bytes = me.bytes, .waits = false};
    (is_root == goes_down ? round.to : round.from) = is_root ? index + 1 : 0;
    return true;
}

bool chain(const Member& me, Number index, Round& round) {
    round = {.bytes = me.bytes};
    if (index == 0) round.from = me.rank - 1;
    if (index == 1 && me.rank + 1 < me.ranks) round.to = me.rank + 1;
    return index < 2;
}

/// Passes shares of the vector, or whole blocks, round the ring `laps` times.
template <Number laps, Cargo cargo>
bool ring(const Member& me, Number index, Round& round) {
    if (index >= laps * (me.ranks - 1)) return false;
    const Number block = wrapped(me.rank - wrapped(index, me.ranks), me.ranks);
    round =
        shifted(me, 1, cargo == Cargo::share_each ? bytes_of(block, 1, me.ranks, me.bytes) : me.bytes, index);
    return true;
}

bool scatter_allgather(const Member& me, Number index, Round& round) {
    if (binomial<true, Cargo::share_each>(me, index, round)) return true;
    const bool goes_on = ring<1, Cargo::share_each>(me, index - ceil_log2(me.ranks), round);
    round.phase = index;
    return goes_on;
}

/// Ranks past the largest power of two hand their vectors to partners first, and get the result last.
template <bool halves>
bool doubling(const Member& me, Number index, Round& round) {
    const Number levels = floor_log2(me.ranks);
    const Number core = bit(levels);
    const Number exchanges = halves ? 2 * levels : levels;
    const Number folds = core < me.ranks ? 1 : 0;
    const Number exchange = index - folds;
    if (exchange >= exchanges + folds) return false;
    round = {.bytes = me.bytes, .phase = index};
    if (exchange < 0 || exchange == exchanges) {
        if ((me.rank | core) < me.ranks)
            ((me.rank >= core) == (exchange < 0) ? round.to : round.from) = me.rank ^ core;
    } else if (me.rank < core) {
        const Number level = exchange < levels ? exchange : exchanges - 1 - exchange;
        round.to = round.from = me.rank ^ bit(level);
        if (halves) round.bytes = (me.bytes + bit(level + 1) - 1) >> (level + 1);
    }
    return true;
}

bool bruck_allgather(const Member& me, Number index, Round& round) {
    if (index >= ceil_log2(me.ranks)) return false;
    round = shifted(me, -bit(index), std::min(bit(index), me.ranks - bit(index)) * me.bytes, index);
    return true;
}

/// Bruck's allgather run backwards, which needs no power of two.
bool halving(const Member& me, Number index, Round& round) {
    if (index >= ceil_log2(me.ranks)) return false;
    const Number distance = bit(ceil_log2(me.ranks) - 1 - index);
    round = shifted(me, distance, bytes_of(0, std::min(distance, me.ranks - distance), me.ranks, me.bytes),
                    index);
    return true;
}

template <bool waits>
bool pairwise(const Member& me, Number index, Round& round) {
    if (index >= me.ranks - 1) return false;
    round = shifted(me, index + 1, me.bytes, index);
    round.waits = waits;
    return true;
}

/// Each round carries the blocks whose distance has one bit set.
bool bruck_alltoall(const Member& me, Number index, Round& round) {
    if (index >= ceil_log2(me.ranks)) return false;
    const Number distance = bit(index);
    const Number blocks =
        me.ranks / (2 * distance) * distance + std::max(me.ranks % (2 * distance) - distance, Number{0});
    round = shifted(me, distance, blocks * me.bytes, index);
    return true;
}

bool doubling_scan(const Member& me, Number index, Round& round) {
    if (index >= ceil_log2(me.ranks)) return false;
    const Number distance = bit(index);
    round = {me.rank + distance < me.ranks ? me.rank + distance : nobody, me.bytes,
             std::max(me.rank - distance, nobody), index};
    return true;
}

}  // namespace

std::span<const Collective> collectives() {
    constexpr Number any = std::numeric_limits<Number>::max();
    constexpr std::string_view vector = "The whole vector.";
    constexpr std::string_view block = "What goes to or comes from each rank.";
    static const std::vector<Collective> all{
        {"barrier", "", false, false, {{"dissemination", dissemination, any}}},
        {"broadcast",
         vector,
         true,
         false,
         {{"binomial", binomial<true, Cargo::whole>, 512 << 10},
          {"scatter_allgather", scatter_allgather, any},
          {"linear", linear<true>},
          {"chain", chain}}},
        {"reduce",
         vector,
         true,
         false,
         {{"binomial", binomial<false, Cargo::whole>, any}, {"linear", linear<false>}}},
        {"allreduce",
         vector,
         false,
         false,
         {{"recursive_doubling", doubling<false>, 8 << 10},
          {"halving_doubling", doubling<true>, any},
          {"ring", ring<2, Cargo::share_each>}}},
        {"allgather",
         block,
         false,
         true,
         {{"bruck", bruck_allgather, 8 << 10}, {"ring", ring<1, Cargo::whole>, any}}},
        {"reduce_scatter",
         vector,
         false,
         false,
         {{"halving", halving, any}, {"ring", ring<1, Cargo::share_each>}}},
        {"alltoall",
         block,
         false,
         true,
         {{"bruck", bruck_alltoall, 256}, {"pairwise", pairwise<true>, any}, {"linear", pairwise<false>}}},
        {"gather",
         block,
         true,
         true,
         {{"binomial", binomial<false, Cargo::block_each>, any}, {"linear", linear<false>}}},
        {"scatter",
         block,
         true,
         true,
         {{"binomial", binomial<true, Cargo::block_each>, any}, {"linear", linear<true>}}},
        {"scan", vector, false, false, {{"recursive_doubling", doubling_scan, any}, {"chain", chain}}},
    };
    return all;
}

}  // namespace weir
