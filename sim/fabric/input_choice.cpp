#include "sim/fabric/input_choice.hpp"

#include <algorithm>
#include <tuple>

#include "sim/fabric/phases.hpp"
#include "sim/fabric/precedence.hpp"

namespace weir {
namespace {

/// Units that are out of step can keep a channel from ever finding its input and its output free together.
/// After it has missed this many turns, its input waits for it.
constexpr std::uint8_t most_missed_turns = 4;

class InputChoice {
public:
    InputChoice(Partition& partition, LinkId link)
        : partition_(partition), link_(link), input_(partition.state.inputs[link]) {}

    ChannelId pick() {
        ChannelMask eligible = 0;
        Time soonest = never;
        ChannelId next;
        input_.has_overdue = false;
        for (ChannelMask rest = input_.ready; rest != 0; rest &= rest - 1) {
            const ChannelId id{link_, lowest_bit(rest)};
            const Time start = std::max(input_.busy_until, earliest_start(id));
            eligible |= select(start <= partition_.now, id.bit(), ChannelMask{0});
            input_.has_overdue = either(input_.has_overdue, is_overdue(id));
            next = select(start < soonest, id, next);
            soonest = std::min(soonest, start);
        }
        if (eligible != 0) {
            const ChannelId chosen = best_of(eligible);
            soonest = overdue_turn(chosen, input_.ready & ~eligible);
            if (soonest == never) return chosen;
        }
        partition_.agenda.schedule(EventKind::retry, soonest, {next});
        return {};
    }

private:
    /// When the channel's output can take its unit.
    Time earliest_start(ChannelId id) {
        const Channel& channel = partition_.channel(id);
        const Output& output = partition_.state.outputs[channel.output.link()];
        if (!partition_.mixed_speeds) return output.busy_until;
        const Arriving& arriving = partition_.state.arriving[link_];
        if (arriving.channel != id || channel.present != partition_.unit(channel)) return output.busy_until;
        // A faster output must not run out of bits.
        return std::max(output.busy_until,
                        arriving.until - partition_.timing(output).flit_time * channel.present);
    }

    [[nodiscard]] bool is_overdue(ChannelId id) const {
        return partition_.channel(id).missed_turns == most_missed_turns;
    }

    std::tuple<std::int64_t, bool, std::uint32_t> rank(ChannelId id) {
        return {partition_.ranks_links
                    ? precedence(partition_, id, partition_.state.created[partition_.state.slot(id)],
                                 {link_, true})
                    : 0,
                !is_overdue(id), (id.index() - input_.last_sent - 1) % 64};
    }

    ChannelId best_of(ChannelMask eligible) {
        ChannelId best{link_, next_in_turn(eligible, input_.last_sent)};
        for (eligible &= ~best.bit(); (partition_.ranks_links || input_.has_overdue) && eligible != 0;
             eligible &= eligible - 1) {
            if (const ChannelId other{link_, lowest_bit(eligible)}; rank(other) < rank(best)) best = other;
        }
        return best;
    }

    /// The time to wait for, if sending `chosen` would make one of `waiting` miss its turn once too often.
    Time overdue_turn(ChannelId chosen, ChannelMask waiting) {
        const Time input_free = partition_.now + partition_.timing(input_).flit_time *
                                                     partition_.unit(partition_.channel(chosen));
        for (; waiting != 0; waiting &= waiting - 1) {
            const ChannelId id{link_, lowest_bit(waiting)};
            if (rank(chosen) < rank(id)) continue;
            if (!is_overdue(id)) {
                ++partition_.channel(id).missed_turns;
                input_.has_overdue = input_.has_overdue || is_overdue(id);
            } else if (const Time start = earliest_start(id); start < input_free) {
                return start;
            }
        }
        return never;
    }

    Partition& partition_;
    LinkId link_;
    Input& input_;
};

}  // namespace

ChannelId pick_channel(Partition& partition, LinkId link) { return InputChoice{partition, link}.pick(); }

}  // namespace weir
