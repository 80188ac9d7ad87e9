#pragma once

#include <cstdint>
#include <vector>

#include "sim/fabric/network.hpp"
#include "sim/fabric/node_stack.hpp"

namespace weir {

/// Keeps each node's link idle for `node.gap` after a message.
class Pacer {
public:
    explicit Pacer(const Network& network)
        : network_(network),
          nodes_(
              std::ranges::any_of(network.types, [](const LinkType& type) { return type.costs.gap > Time{}; })
                  ? network.nodes
                  : 0) {}

    /// Must be asked at each `fill`, since that is when it learns that a message has left.
    bool is_open(NodePort& port) {
        if (nodes_.empty()) return true;
        Node& node = nodes_[port.node];
        if (node.opens_at == never && port.has_left(node.virtual_network, node.ticket)) {
            node.opens_at = port.now + network_.costs(port.node).gap;
            port.wake_at(node.opens_at);
        }
        return node.opens_at <= port.now;
    }

    void message_ended(NodePort& port, std::uint32_t virtual_network, std::uint32_t ticket) {
        if (nodes_.empty() || network_.costs(port.node).gap == Time{}) return;
        nodes_[port.node] = {never, virtual_network, ticket};
        is_open(port);
    }

private:
    struct Node {
        Time opens_at{};  ///< `never` until the message has left
        std::uint32_t virtual_network = 0;
        std::uint32_t ticket = 0;
    };

    const Network& network_;
    std::vector<Node> nodes_;
};

}  // namespace weir
