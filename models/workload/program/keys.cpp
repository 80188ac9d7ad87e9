#include <fmt/format.h>

#include "steps.hpp"
#include "weir/wording.hpp"

namespace weir {
namespace {

Parameter varying(std::string name, Type type, std::string help) {
    return Parameter{std::move(name), type, std::move(help)}.varying();
}

Parameter action(std::string name, std::string help, std::vector<Parameter> keys) {
    return Parameter{std::move(name), Type::record, std::move(help)}.with(std::move(keys)).optional();
}

Parameter collective_key(const Collective& collective) {
    std::vector<Parameter> keys;
    if (!collective.size_means.empty())
        keys.push_back(varying("size", Type::size, std::string{collective.size_means}));
    std::vector<std::string> names{"auto"};
    std::string choice;
    for (const Algorithm& algorithm : collective.algorithms) {
        names.emplace_back(algorithm.name);
        if (algorithm.automatic_up_to == 0) continue;
        const bool is_last = algorithm.automatic_up_to == std::numeric_limits<std::int64_t>::max();
        choice +=
            fmt::format("`{}`{}", algorithm.name,
                        is_last ? "." : " up to " + spoken(Bytes{algorithm.automatic_up_to}) + ", and then ");
    }
    keys.push_back(
        Parameter{"algorithm", Type::word, "`auto` is " + choice}.or_words(names).by_default("auto"));
    if (collective.has_root) keys.push_back(varying("root", Type::integer, "A rank.").by_default("0"));
    return action(std::string{collective.name}, "A collective, which every rank must reach.", keys);
}

}  // namespace

Parameter steps_key() {
    const Parameter to = varying("to", Type::integer, "A rank, or `none`.");
    const Parameter from = varying("from", Type::integer, "A rank, `any` or `none`.");
    const Parameter size = varying("size", Type::size, "Of the message.");
    const Parameter tag = varying("tag", Type::integer, "From 0, or for a receive `any`.").by_default("0");
    const Parameter protocol =
        Parameter{"protocol", Type::model, "In place of the scenario's."}.from_family("protocol").optional();
    std::vector<Parameter> keys{
        Parameter{"as", Type::variable, "A name for this step's counter, which the steps inside it can use."}
            .optional(),
        varying("when", Type::number, "The step runs only where this is not 0.").optional(),
        varying("repeat", Type::integer, "How many times. `i` counts the innermost from 0.").optional(),
        Parameter{"steps", Type::same_again, "A group of steps."}.optional(),
        varying("compute", Type::time, "Keeps the rank's processor busy.").optional(),
        action("send", "Returns when the protocol says.", {to, size, tag, protocol}),
        action("isend", "Returns after the send overhead.", {to, size, tag, protocol}),
        action("recv", "Returns once a message has arrived and its overhead is paid.", {from, tag}),
        action("irecv", "Posts a receive, and returns at once.", {from, tag}),
        action("sendrecv", "Both at once.", {to, from, size, tag, protocol}),
        action("waitall", "For every `isend` and `irecv`. A program ends with one.", {}).or_words({"true"}),
        Parameter{"wait", Type::word, "For one of them."}.or_words({"oldest", "any"}).optional(),
    };
    for (const Collective& collective : collectives()) {
        keys.push_back(collective_key(collective));
        if (collective.size_means.empty()) keys.back().or_words({"true"});
    }
    return Parameter{"steps", Type::list, "What every rank runs. Numbers may use `rank`, `ranks` and `i`."}
        .with_variables({"rank", "ranks", "i", "none", "any"})
        .of(Parameter{"", Type::record, ""}.with(keys).or_words({"waitall", "barrier"}));
}

}  // namespace weir
