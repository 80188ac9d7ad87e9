#pragma once

#include "sim/scenario/document.hpp"
#include "sim/study/span.hpp"
#include "weir/search.hpp"

namespace weir {

/// The values that a search may try. Rung 0 is the smallest if that is wanted, and else the largest.
class Ladder {
public:
    Ladder(Document document, const SearchOptions& options);

    [[nodiscard]] std::int64_t rungs() const { return rungs_; }
    [[nodiscard]] std::string step() const { return span_.typed(span_.step()); }
    /// With only its value and number filled in.
    [[nodiscard]] Probe probe(std::int64_t rung) const;
    [[nodiscard]] Document document(const std::string& value) const;

private:
    [[nodiscard]] Amount amount(const std::string& text, std::string_view name) const;
    [[nodiscard]] Amount default_step() const;
    [[nodiscard]] bool takes_fractions() const;

    Document document_;
    const SearchOptions& options_;
    Setting blamed_;
    Span span_;
    std::int64_t rungs_ = 0;
};

}  // namespace weir
