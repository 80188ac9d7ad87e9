#pragma once

#include <cstdint>
#include <stdexcept>

namespace weir {

struct OverBudget : std::runtime_error {
    OverBudget() : std::runtime_error("over budget") {}
};

/// Work is counted and never timed, so a verdict is the same on every machine.
class Budget {
public:
    explicit Budget(std::int64_t steps) : left_(steps) {}

    void spend(std::int64_t steps) {
        left_ -= steps;
        if (left_ < 0) throw OverBudget{};
    }
    [[nodiscard]] std::int64_t left() const { return left_; }

private:
    std::int64_t left_;
};

}  // namespace weir
