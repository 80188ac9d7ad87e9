#pragma once

#include <string_view>

#include "weir/interface.hpp"
#include "weir/units.hpp"

namespace weir {

/// How the sender on a link learns of room at the other end.
class FlowControl : public Interface {
public:
    static constexpr std::string_view family = "flow_control";
    using Context = Units;

    /// From room being freed until the sender can use it.
    [[nodiscard]] virtual Time return_time(Time link_latency) const = 0;
};

}  // namespace weir
