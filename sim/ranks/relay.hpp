#pragma once

#include <memory>

#include "weir/ranks.hpp"

namespace weir {

/// An Execution that stands between another and its Issuer.
class Relay : public Execution {
public:
    explicit Relay(std::unique_ptr<Execution> inner) : inner_(std::move(inner)) {}

    void start(RankId rank, Issuer& issuer) override {
        Tap tap{*this, rank, issuer};
        inner_->start(rank, tap);
    }
    void advance(RankId rank, std::uint32_t id, Milestone milestone, Time span, Issuer& issuer) override {
        Tap tap{*this, rank, issuer};
        inner_->advance(rank, id, milestone, span, tap);
    }
    [[nodiscard]] bool awaits(RankId rank, std::uint32_t id) const final { return inner_->awaits(rank, id); }
    [[nodiscard]] std::string describe(std::uint32_t site) const final { return inner_->describe(site); }

private:
    class Tap final : public Issuer {
    public:
        Tap(Relay& relay, RankId rank, Issuer& issuer) : relay_(relay), rank_(rank), issuer_(issuer) {}

        void issue(const Operation& operation) override { relay_.pass_on(rank_, operation, issuer_); }
        void finish(Time span) override { issuer_.finish(span); }

    private:
        Relay& relay_;
        RankId rank_;
        Issuer& issuer_;
    };

    virtual void pass_on(RankId rank, Operation operation, Issuer& issuer) = 0;

    std::unique_ptr<Execution> inner_;
};

}  // namespace weir
