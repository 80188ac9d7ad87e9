#pragma once

#include <cstdint>

#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "weir/topology.hpp"

namespace weir {

struct LinkProperties {
    LinkKind kind = LinkKind::plain;
    std::uint32_t wire = 0;
};

/// Switches are the first vertices and nodes follow them. An edge's index is its LinkId, and a switch's
/// out-edges are its ports in order.
using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, LinkProperties,
                                                 boost::no_property, std::uint32_t, LinkId>;

Graph graph_of(const Topology& topology);

}  // namespace weir
