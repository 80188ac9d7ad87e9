#include "weir/setting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "weir/limits.hpp"

namespace weir {
namespace {

NodeId existing_node(const Setting& setting, double node, NodeId count, std::string_view context = "") {
    if (node < 0 || node >= count || node != std::floor(node)) {
        setting.fail(fmt::format("{}there is no node {}. The nodes are 0 to {}", context, node, count - 1));
    }
    return static_cast<NodeId>(node);
}

double value_for(const Setting& setting, NodeId node, NodeId count) {
    try {
        return setting.expression->evaluate(
            std::array{static_cast<double>(node), static_cast<double>(count)});
    } catch (const ExpressionError& error) {
        setting.fail(fmt::format("for node {}: {}", node, error.what()));
    }
}

void collect_nodes(const Setting& setting, NodeId count, std::vector<NodeId>& nodes) {
    for (const NodeRange& range : setting.ranges) {
        const NodeId last = existing_node(setting, static_cast<double>(range.last), count);
        for (NodeId node = existing_node(setting, static_cast<double>(range.first), count); node <= last;
             ++node) {
            nodes.push_back(node);
        }
    }
    if (!setting.expression && !setting.is("all")) return;
    for (NodeId node = 0; node < count; ++node) {
        if (!setting.expression || value_for(setting, node, count) != 0) nodes.push_back(node);
    }
}

}  // namespace

const Setting* Setting::find(std::string_view name) const {
    const auto found = std::ranges::find(items, name, &Setting::key);
    return found == items.end() ? nullptr : &*found;
}

const Setting& Setting::operator[](std::string_view name) const {
    const Setting* found = find(name);
    if (found == nullptr)
        broken_invariant("a model reads only keys that it declares as required or with a default");
    return *found;
}

Time Setting::time(const Units& units) const {
    const long double picoseconds = scale == Scale::cycles ? amount * units.cycle.count() : amount;
    if (picoseconds > longest_time.count()) fail("is past the limit of 1,000,000 s");
    const Time rounded{std::llround(picoseconds)};
    if (rounded == Time{} && picoseconds > 0) fail("is below one picosecond, the smallest step of time");
    return rounded;
}

Bytes Setting::size(const Units& units) const {
    const auto is_whole = [](long double value) {
        return std::abs(value - std::round(value)) <= value * 1e-17L;
    };
    if (scale == Scale::messages) fail("only a protocol's buffers are counted in messages");
    if (scale == Scale::flits && !is_whole(amount))
        fail(fmt::format("'{}' is not a whole number of flits", text));
    const Bytes unit = scale == Scale::flits ? units.flit : units.packet;
    const long double bytes = scale == Scale::base ? amount : amount * unit.count;
    if (bytes > limits::bytes) fail("is past the limit of 2^50 bytes");
    if (!is_whole(bytes)) fail(fmt::format("'{}' is not a whole number of bytes", text));
    return {std::llround(bytes)};
}

NodeId Setting::node(NodeId count) const { return existing_node(*this, number(), count); }

NodeId Setting::node_for(NodeId node, NodeId count) const {
    const double value = value_for(*this, node, count);
    return existing_node(*this, value, count, fmt::format("for node {}: ", node));
}

std::vector<NodeId> Setting::nodes(NodeId count) const {
    std::vector<NodeId> found;
    collect_nodes(*this, count, found);
    for (const Setting& item : items) {
        collect_nodes(item, count, found);
        if (found.size() > count) break;  // Then one is there twice
    }
    std::ranges::sort(found);
    if (const auto twice = std::ranges::adjacent_find(found); twice != found.end()) {
        fail(fmt::format("node {} is listed twice", *twice));
    }
    if (found.empty()) fail(fmt::format("none of the {} nodes is in this set", count));
    return found;
}

}  // namespace weir
