#include <algorithm>
#include <memory>
#include <vector>

#include "weir/arrivals.hpp"
#include "weir/registry.hpp"
#include "weir/workload.hpp"

namespace weir {
namespace {

/// One size, or a table of sizes with weights.
class Sizes {
public:
    Sizes(const Setting& size, const Workload::Context& context) {
        if (size.form != Setting::Form::list) add(context.message_size(size), 1, context.format);
        for (const Setting& row : size.items) {
            add(context.message_size(row["size"]), row["weight"].number(), context.format);
        }
        if (sizes_.empty()) size.fail("at least one weight must be above zero");
    }

    [[nodiscard]] Bytes draw(Random& random) const {
        if (sizes_.size() == 1) return sizes_.front();
        const auto found =
            std::ranges::lower_bound(running_weights_, random.unit() * running_weights_.back());
        return sizes_[static_cast<std::size_t>(found - running_weights_.begin())];
    }

    [[nodiscard]] Bytes largest() const { return std::ranges::max(sizes_); }
    [[nodiscard]] double mean_flits() const { return flits_ / running_weights_.back(); }
    /// The mean size of the message that a flit belongs to.
    [[nodiscard]] double flits_around_a_flit() const { return squared_flits_ / flits_; }

private:
    void add(Bytes size, double weight, const PacketFormat& format) {
        if (weight == 0) return;
        const auto flits = static_cast<double>(format.message_flits(size));
        running_weights_.push_back(weight + (sizes_.empty() ? 0 : running_weights_.back()));
        sizes_.push_back(size);
        flits_ += weight * flits;
        squared_flits_ += weight * flits * flits;
    }

    std::vector<Bytes> sizes_;
    std::vector<double> running_weights_;
    double flits_ = 0;
    double squared_flits_ = 0;
};

class Traffic final : public Workload {
public:
    Traffic(const Setting& traffic, const Context& context)
        : senders_(traffic["nodes"].nodes(context.topology.nodes())),
          pattern_(make_model<Pattern>(traffic["pattern"],
                                       {context.topology, senders_, context.random.stream("pattern")})),
          arrivals_(make_model<Arrivals>(traffic["arrivals"])),
          sizes_(traffic["size"], context),
          times_(context.random.stream("times")),
          contents_(context.random.stream("contents")) {
        demand_.backlogged = traffic["load"].is("max");
        demand_.load = demand_.backlogged ? 1 : traffic["load"].number();
        demand_.mean_flits = sizes_.mean_flits();
        demand_.clump_flits =
            sizes_.flits_around_a_flit() + (arrivals_->burstiness() - 1) * demand_.mean_flits;
        demand_.start = traffic["start"].time(context.units);
        demand_.stop = traffic["stop"].is("never") ? never : traffic["stop"].time(context.units);
        demand_.hot_spot = pattern_->hot_spot();
        if (demand_.stop <= demand_.start) traffic["stop"].fail("must come after 'start'");
    }

    [[nodiscard]] const std::vector<NodeId>& senders() const override { return senders_; }
    [[nodiscard]] Bytes largest_message() const override { return sizes_.largest(); }
    [[nodiscard]] std::optional<OpenLoop> open_loop() const override { return demand_; }

    [[nodiscard]] std::unique_ptr<Source> source(NodeId sender, Time flit_time) const override {
        return std::make_unique<Sender>(*this, sender, flit_time);
    }

private:
    class Sender final : public Source {
    public:
        Sender(const Traffic& traffic, NodeId node, Time flit_time)
            : traffic_(traffic),
              node_(node),
              contents_(traffic.contents_.stream(node)),
              arrivals_{traffic.times_.stream(node), flit_time,
                        traffic.demand_.mean_flits * in_picoseconds(flit_time), traffic.demand_.load} {}

        Message next(Time now) override {
            const OpenLoop& demand = traffic_.demand_;
            if (demand.load == 0) return {};
            const Time due = demand.backlogged ? std::max(now, demand.start) : demand.start + next_arrival();
            if (due >= std::min(demand.stop, end_of_time)) return {};
            return {due, traffic_.sizes_.draw(contents_), traffic_.pattern_->destination(node_, contents_)};
        }

    private:
        Time next_arrival() {
            arrivals_.latest = std::min(traffic_.arrivals_->next(arrivals_), end_of_time);
            ++arrivals_.count;
            return arrivals_.latest;
        }

        const Traffic& traffic_;
        NodeId node_;
        Random contents_;
        ArrivalState arrivals_;
    };

    std::vector<NodeId> senders_;
    std::unique_ptr<Pattern> pattern_;
    std::unique_ptr<Arrivals> arrivals_;
    Sizes sizes_;
    Random times_;
    Random contents_;
    OpenLoop demand_;
};

const Registration<Workload, Traffic> registration{{
    "traffic",
    "Open-loop traffic: senders make messages at their own pace, whatever the network does.",
    {
        Parameter{"pattern", Type::model, "Who sends to whom."}.from_family("pattern").by_default("uniform"),
        Parameter{"size", Type::size, "Of each message, or a table of sizes to draw from."}
            .by_default("1 packet")
            .of(Parameter{"", Type::record, ""}.with({
                Parameter{"size", Type::size, "One of the sizes."},
                Parameter{"weight", Type::number, "Its share of the messages, relative to the other weights."}
                    .at_least(0)
                    .at_most(1e15)
                    .by_default("1"),
            })),
        Parameter{
            "load", Type::fraction,
            "Share of each sender's link, in flits. With `max` a message is always waiting, and `arrivals` "
            "plays no part."}
            .or_words({"max"}),
        Parameter{"arrivals", Type::model, "When messages are made."}
            .from_family("arrivals")
            .by_default("bernoulli"),
        Parameter{"start", Type::time, "No message is made before this."}.by_default("0"),
        Parameter{"stop", Type::time, "No message is made from this time on."}.or_words({"never"}).by_default(
            "never"),
    },
}};

}  // namespace
}  // namespace weir
