#include "weir/workload.hpp"

#include <fmt/format.h>

#include "weir/limits.hpp"

namespace weir {

Bytes Workload::Context::message_size(const Setting& size) const {
    const Bytes bytes = size.size(units);
    if (format.packets_in(bytes) > limits::message_packets) {
        size.fail(
            fmt::format("this makes {} packets, and the limit for one message is {}. Raise packet.payload",
                        format.packets_in(bytes), limits::message_packets));
    }
    return bytes;
}

}  // namespace weir
