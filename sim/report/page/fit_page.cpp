#include "sim/report/page/page.hpp"
#include "sim/report/summary.hpp"

namespace weir {

std::string html_report(const Fit& fit, const std::string& title) {
    Json data = json_of(fit);
    for (const Measurement& point : fit.points)
        data["points"].push_back({{"bytes", point.size.count}, {"ns", point.nanoseconds}});
    return html_of({.title = title, .lead = fit_rows(fit), .draw = "drawFit", .data = data});
}

}  // namespace weir
