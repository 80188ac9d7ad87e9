#pragma once

#include <functional>
#include <span>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>

#include "sim/check/dependencies.hpp"

namespace weir {

/// One wait of a cycle.
struct Turn {
    Buffer holder = 0;
    Buffer wanted = 0;
    Flow flow;
    bool has_other_ways = false;
};

using Cycle = std::vector<Turn>;

/// The graph with an edge from each need's holder to each of its options.
class CycleFinder {
public:
    using Weight = std::function<std::int64_t(Buffer)>;

    CycleFinder(const Dependencies& dependencies, std::span<const Need> needs);

    /// In rising order.
    [[nodiscard]] const std::vector<Buffer>& on_cycles() const { return on_cycles_; }
    /// The lightest cycle through any of `starts`, which is empty if there is none. With no `weight`, the
    /// shortest.
    Cycle lightest(std::span<const Buffer> starts, Budget& budget, const Weight& weight = {});

private:
    using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Turn,
                                                     boost::no_property, Buffer, std::uint32_t>;

    /// Replaces `best` only with a lighter one.
    void search_from(Buffer start, const Weight& weight, Cycle& best, std::int64_t& least, Budget& budget);

    Graph graph_;
    std::vector<std::uint32_t> components_;
    std::vector<Buffer> on_cycles_;
    std::vector<const Turn*> ways_in_;
};

}  // namespace weir
