#pragma once

#include <deque>
#include <map>
#include <variant>

#include "sim/check/programs/prompter.hpp"

namespace weir {

/// The simulator's own Job and protocols, with no clock and no network. Whatever cannot change the ending
/// happens by itself, and the rest is left to be chosen.
class Rehearsal {
public:
    /// A wildcard's match, or which letter under way arrives.
    using Move = std::variant<Match, std::size_t>;

    /// A letter that arrived by choice.
    struct Arrival {
        RankId sender = 0;
        std::uint32_t send = 0;
        bool is_control = false;
    };

    Rehearsal(const RankWorkload& workload, const Rules& rules, Budget& budget);

    /// Goes on until there are several, or none.
    std::vector<Move> moves(Offers& offers);
    void make(const Move& move);

    [[nodiscard]] bool is_done() const { return job_.is_done(); }
    /// The same for rehearsals that have come to the same state.
    [[nodiscard]] std::uint64_t fingerprint() const;
    [[nodiscard]] bool has_refused() const { return has_refused_; }
    [[nodiscard]] Prompter& prompter() { return *prompter_; }
    /// In order, with those still under way last.
    [[nodiscard]] std::vector<Arrival> arrivals() const;

private:
    class Stage;

    struct Event {
        enum class Kind : std::uint8_t { alarm, left, letter };

        Kind kind = Kind::alarm;
        NodeId node = 0;
        std::uint64_t token = 0;
        Letter letter = {};
    };

    void settle();
    void handle(const Event& event);
    void deliver(const Letter& letter);
    bool stir();
    [[nodiscard]] bool is_chosen(const Letter& letter) const;
    [[nodiscard]] bool is_in_vain(const Letter& letter) const;
    [[nodiscard]] Arrival name_of(const Letter& letter) const;
    std::vector<Move> matches(Offers& offers);
    [[nodiscard]] std::vector<Move> possible_arrivals() const;

    const RankWorkload& workload_;
    const Rules& rules_;
    Budget& budget_;
    Prompter* prompter_ = nullptr;  ///< The job owns it
    RankScript no_script_;
    Job job_;
    std::deque<Event> events_;
    std::vector<Event> timers_;
    std::vector<Letter> under_way_;          ///< Those to be chosen, or sent again in vain
    std::map<NodeId, Letter> left_waiting_;  ///< At the front of an input buffer
    std::vector<Arrival> arrivals_;
    std::map<NodeId, Random> histories_;
    bool has_refused_ = false;
};

}  // namespace weir
