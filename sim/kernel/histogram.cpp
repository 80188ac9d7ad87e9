#include "sim/kernel/histogram.hpp"

namespace weir {

void Histogram::add(const Histogram& other) {
    bins_.resize(std::max(bins_.size(), other.bins_.size()));
    for (std::size_t index = 0; index < other.bins_.size(); ++index) {
        bins_[index].count += other.bins_[index].count;
        bins_[index].largest = std::max(bins_[index].largest, other.bins_[index].largest);
    }
    least_ = std::min(least_, other.least_);
    sum_.add(other.sum_);
}

std::int64_t Histogram::count() const {
    std::int64_t total = 0;
    for (const Bin& bin : bins_) total += bin.count;
    return total;
}

Time Histogram::percentile(std::int64_t thousandths) const {
    std::int64_t wanted = (count() * thousandths + 999) / 1000;
    for (const Bin& bin : bins_) {
        wanted -= bin.count;
        if (wanted <= 0) return bin.largest;
    }
    return {};
}

}  // namespace weir
