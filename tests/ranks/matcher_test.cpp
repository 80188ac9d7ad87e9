#include "sim/ranks/matcher.hpp"

#include <list>

#include "tests/catch.hpp"

namespace weir::test {
namespace {

/// MPI's rule, word for word.
class PlainQueues {
public:
    Handle post(const Envelope& wanted, Handle receive) {
        return take(unexpected_, posted_, wanted, receive, true);
    }
    Handle arrive(const Envelope& envelope, Handle message) {
        return take(posted_, unexpected_, envelope, message, false);
    }

private:
    using Queue = std::list<std::pair<Envelope, Handle>>;

    static Handle take(Queue& partners, Queue& own, const Envelope& envelope, Handle handle,
                       bool is_receive) {
        for (auto partner = partners.begin(); partner != partners.end(); ++partner) {
            const Envelope& wanted = is_receive ? envelope : partner->first;
            const Envelope& sent = is_receive ? partner->first : envelope;
            const bool is_wild = sent.tag >= 0;
            if (wanted.to != sent.to || (wanted.from != sent.from && (wanted.from != any_rank || !is_wild)))
                continue;
            if (wanted.tag != sent.tag && (wanted.tag != any_tag || !is_wild)) continue;
            const Handle found = partner->second;
            partners.erase(partner);
            return found;
        }
        own.emplace_back(envelope, handle);
        return no_handle;
    }

    Queue posted_;
    Queue unexpected_;
};

TEST_CASE("the matcher pairs as plain queues do") {
    const RankWorkload::Wildcards wildcards{GENERATE(false, true), GENERATE(false, true)};
    Matcher matcher{3, wildcards};
    PlainQueues plain;
    Random random{7};
    for (Handle step = 0; step < 20'000; ++step) {
        Envelope envelope{random.below(8) == 0 ? Tag{-5} : Tag{random.below(3)}, random.below(3),
                          random.below(3)};
        // Receives and messages take turns to be ahead.
        if (random.below(10) < (step / 500 % 2 == 0 ? 7U : 3U)) {
            if (envelope.tag >= 0 && wildcards.source && random.below(3) == 0) envelope.from = any_rank;
            if (envelope.tag >= 0 && wildcards.tag && random.below(3) == 0) envelope.tag = any_tag;
            REQUIRE(matcher.post(envelope, step) == plain.post(envelope, step));
        } else {
            REQUIRE(matcher.arrive(envelope, step) == plain.arrive(envelope, step));
        }
    }
}

}  // namespace
}  // namespace weir::test
