#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weir/history.hpp"
#include "weir/interface.hpp"
#include "weir/setting.hpp"
#include "weir/units.hpp"

namespace weir {

/// Says which of `link.node`, `link.local` and `link.global` applies.
enum class LinkKind : std::uint8_t { plain, node, local, global };

/// The far end of an output port: a node if the link is a node link, else a switch.
struct Port {
    std::uint32_t to = 0;
    LinkKind kind = LinkKind::plain;
};

/// Describes a network without building it, so that one too large can be refused first.
/// `graph_of` in graph.hpp builds it.
class Topology : public Interface {
public:
    static constexpr std::string_view family = "topology";
    struct Context {};

    [[nodiscard]] NodeId nodes() const { return nodes_; }
    [[nodiscard]] SwitchId switches() const { return switches_; }
    /// One way each, node links included.
    [[nodiscard]] LinkId links() const { return links_; }

    /// Appends a switch's output ports, in the order that routings number them.
    virtual void list_ports(SwitchId at, std::vector<Port>& ports) const = 0;
    /// The switch that a node sends to.
    [[nodiscard]] virtual SwitchId entry(NodeId node) const = 0;
    [[nodiscard]] virtual std::string default_routing() const = 0;
    [[nodiscard]] virtual Layout layout() const { return {.panels = {switches_}}; }
    /// Then only its nodes' own links count, and it is simulated as LogGP.
    [[nodiscard]] virtual bool is_ideal() const { return false; }

protected:
    /// Refuses sizes past the limits. Takes doubles because a product of user input may fit no integer.
    void set_size(const Setting& topology, double nodes, double switches, double links_between_switches);

private:
    NodeId nodes_ = 0;
    SwitchId switches_ = 0;
    LinkId links_ = 0;
};

}  // namespace weir
