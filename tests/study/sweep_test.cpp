#include "weir/sweep.hpp"

#include <cmath>
#include <fstream>

#include <fmt/format.h>

#include "tests/support.hpp"
#include "weir/manual.hpp"

namespace weir::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view short_run = "run={warmup: 100 cycles, measure: 400 cycles}";

/// A scenario, and a folder to sweep it into.
class Study {
public:
    explicit Study(std::string_view text = traffic) : file_(folder_.with("s.yaml", text)) {}

    [[nodiscard]] const Folder& folder() const { return folder_; }
    [[nodiscard]] fs::path out() const { return folder_.path() / "out"; }
    [[nodiscard]] std::string tables() const {
        return contents_of(out() / "results.csv") + contents_of(out() / "summary.csv") +
               contents_of(out() / "report.html");
    }

    SweepResults operator()(SweepGrid grid, const SweepOptions& options = {}) const {
        grid.changes.emplace(grid.changes.begin(), short_run);
        return sweep(file_, out(), grid, options);
    }

    [[nodiscard]] std::string refusal(const SweepGrid& grid) const {
        try {
            (*this)(grid);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    }

private:
    Folder folder_;
    fs::path file_;
};

Estimate figure(const SweepResults& results, std::size_t point, std::string_view path) {
    return results.points.at(point).figures.at(
        static_cast<std::size_t>(std::ranges::find(results.figures, path) - results.figures.begin()));
}

SweepGrid loads() {
    return {.vary = {"workloads.main.load=0.1,0.2,0.3", "switch.buffer=4 flits,8 flits"}, .seeds = 2};
}

TEST_CASE("a range gives the values that one would type") {
    using Values = std::vector<std::string>;
    const auto axis = [](const std::string& vary) { return Study{}({.vary = {vary}}).axes.front(); };
    CHECK(axis("switch.buffer={from: 1 flit, to: 9 flits, times: 2}").values ==
          Values{"1 flit", "2 flits", "4 flits", "8 flits"});
    CHECK(axis("switch.buffer={from: 512 B, to: 2 KiB, times: 2}").values ==
          Values{"512 B", "1024 B", "2048 B"});
    CHECK(axis("switch.buffer={from: 2 flits, to: 64 B, step: 1 flit}").values ==
          Values{"2 flits", "3 flits", "4 flits"});
    CHECK(axis("workloads.main.load={from: 0.1, to: 0.3, step: 0.1}").values == Values{"0.1", "0.2", "0.3"});
    CHECK(axis("workloads.main.load={from: 10%, to: 0.3, step: 10%}").values == Values{"10%", "20%", "30%"});
    CHECK(axis("link.latency={from: 0, to: 1 us, step: 500 ns}").values == Values{"0 us", "0.5 us", "1 us"});
    CHECK(axis("flow_control=credit,{kind: credit, delay: 1 ns}").values ==
          Values{"credit", "{kind: credit, delay: 1 ns}"});
}

TEST_CASE("varied values are also plain numbers in one unit") {
    const SweepResults results =
        Study{}({.vary = {"switch.buffer=4 flits,1 KiB,auto", "link.latency=2 cycles,0.004 us"}});
    using Numbers = std::vector<std::optional<double>>;
    CHECK((results.axes[0].unit == "bytes" && results.axes[1].unit == "ns"));
    CHECK(results.points[0].numbers == Numbers{64, 2});
    CHECK(results.points[3].numbers == Numbers{1024, 4});
    CHECK(results.points[5].numbers == Numbers{std::nullopt, 4});
    CHECK(Study{}({.vary = {"switch.buffer=3 packets,1 KiB"}}).points[0].numbers == Numbers{48});
}

TEST_CASE("axes advance together, and a model is set before its keys") {
    const SweepResults results = Study{}(
        {.changes = {"sweep.together=[[topology.nodes, switch.buffer]]"},
         .vary = {"topology.nodes=2,3", "topology={kind: crossbar}", "switch.buffer=1 flit,2 flits"}});
    REQUIRE(results.rows == 2);
    CHECK(figure(results, 1, "nodes").mean == 3);
    CHECK(figure(results, 1, "buffers.total_bytes").mean == 3 * 2 * 16);
}

TEST_CASE("a bad grid is refused before anything is written") {
    const Study study;
    const auto refusal = [&](const Changes& vary, const Changes& changes = {}) {
        return study.refusal({.changes = changes, .vary = vary});
    };
    CHECK_THAT(refusal({"switch.bufer=1 flit"}), says("Did you mean 'buffer'?"));
    CHECK_THAT(refusal({"workloads.main.lod=0.1"}), says("Did you mean 'load'?"));
    CHECK_THAT(refusal({"switch.buffer=1 flit,2 flts"}), says("'2 flts'"));
    CHECK_THAT(refusal({"switch.arbiter=age,agge"}), says("Did you mean 'age'?"));
    CHECK_THAT(refusal({"params.n=1"}), says("declares no params"));
    CHECK_THAT(refusal({"switch.buffer="}), says("no values"));
    CHECK_THAT(refusal({"switch.buffer={from: 8 flits, to: 4 flits, step: 1 flit}"}), says("is empty"));
    CHECK_THAT(refusal({"switch.buffer={from: 1 flit, to: 4 flits, step: 0}"}), says("above zero"));
    CHECK_THAT(refusal({"switch.buffer={from: 1 flit, to: 4 flits, times: 1}"}), says("above 1"));
    CHECK_THAT(refusal({"switch.buffer={from: 1 flit, to: 4 ns, times: 2}"}), says("convert"));
    CHECK_THAT(refusal({"run.seed={from: 0, to: 1e15, step: 1}"}), says("limit"));
    CHECK_THAT(
        refusal({"run.seed={from: 1, to: 600, step: 1}", "topology.nodes={from: 1, to: 600, step: 1}"}),
        says("limit"));
    CHECK_THAT(refusal({"run.seed=1,2", "topology.nodes=2"}, {"sweep.together=[[run.seed, topology.nodes]]"}),
               says("together"));
    CHECK_THAT(refusal({"run.seed=1,2"}, {"run.seed=3"}), says("change nothing"));
    CHECK_THAT(refusal({"run.seed=1,2"}, {"expect.outcom=completed"}), says("Did you mean 'outcome'?"));
    CHECK_THAT(refusal({"run.seed=1,2"}, {"workloads.main.load=2"}), says("from 0 to 1"));
    CHECK_THAT(refusal({}), says("nothing to sweep"));
    CHECK_FALSE(exists(study.out()));
}

TEST_CASE("in a sweep over kinds a key need only be taken at some point") {
    const Study study{two_ranks};
    const SweepResults results =
        study({.vary = {"protocol.kind=synchronous,hybrid", "protocol.eager_limit=1 KiB,1 MiB"}});
    CHECK(results.ran == 3);
    CHECK_THAT(figure(results, 1, "workloads.app.finish_ns").mean, within(1e-6, 1800 + 65536 * 0.08 + 2000));
    CHECK_THAT(figure(results, 3, "workloads.app.finish_ns").mean, within(1e-6, 1800 + 65536 * 0.08));
    CHECK(scenario_of_row(study.out(), 2).settings()["protocol"].kind() == "synchronous");
    CHECK_THAT(study.refusal({.vary = {"protocol.kind=synchronous,nack", "protocol.eager_limit=1 KiB"}}),
               says("unknown key"));
}

TEST_CASE("a point that deadlocks or cannot be built is a row") {
    const Study study;
    const SweepGrid grid{.changes = {"topology={kind: torus, dims: [8]}",
                                     "workloads.main.pattern={kind: tornado}", "workloads.main.size=8 flits"},
                         .vary = {"switch.virtual_channels=0,1,2", "switch.buffer=4 flits,8 flits"}};
    const SweepResults results = study(grid);
    std::string outcomes;
    for (const SweepPoint& point : results.points) outcomes += point.outcome + ' ';
    CHECK(outcomes == "invalid invalid invalid deadlock invalid completed ");
    CHECK_THAT(results.points[2].reason, says("cannot hold the largest packet"));
    CHECK(results.failed_rows == 0);

    SweepGrid gate = grid;
    gate.changes.emplace_back("expect.nodes=8");
    const SweepResults held = study(gate);
    CHECK((held.failed_rows == 5 && held.ran == 0));
}

TEST_CASE("the tables are the same for any jobs and shards, and any row runs alone") {
    const Study whole;
    const SweepResults results = whole(loads());
    const Study sharded;
    std::int64_t ran = 0;
    for (const std::uint32_t index : {3U, 0U, 4U, 2U, 1U}) {
        CHECK_FALSE(exists(sharded.out() / "results.csv"));
        const SweepResults part = sharded(loads(), {.jobs = 3, .shard = {index, 5}});
        ran += part.ran;
        CHECK(part.missing == results.rows - ran);
    }
    CHECK(sharded.tables() == whole.tables());

    const Changes fourth{std::string{short_run}, "workloads.main.load=0.1", "switch.buffer=8 flits",
                         "run.seed=2"};
    CHECK(repeatable_json(scenario_of_row(whole.out(), 4)) ==
          repeatable_json(Scenario::parse(traffic, "s", fourth)));
    CHECK_THAT(
        contents_of(whole.out() / "results.csv"),
        says("\n0.1,8 flits,2,completed") && says(fmt::format(",{},", measure(traffic, fourth).accepted)));
}

TEST_CASE("a row takes changes as its scenario would") {
    const Study study{two_ranks};
    study({.vary = {"params.size=1 B,2 B"}});
    const Results changed = run(scenario_of_row(study.out(), 2, {"params.size=1000 B"}));
    CHECK_THAT(finish_ns(changed.workloads.front()), exactly(1880));
    CHECK_THROWS_WITH(scenario_of_row(study.out(), 2, {"protocol.eagr_limit=1 B"}),
                      says("Did you mean 'eager_limit'?"));
}

TEST_CASE("a result is reused only if its scenario and files are the same") {
    const Study study;
    CHECK(study(loads()).ran == 12);
    const std::string first = study.tables();
    SweepGrid wider = loads();
    wider.vary.front() = "workloads.main.load=0.05,0.1,0.2,0.3";
    wider.seeds = 3;
    CHECK(study(wider).ran == 24 - 12);
    SweepGrid changed = loads();
    changed.changes = {"switch.latency=2 cycles"};
    CHECK(study(changed).ran == 12);
    CHECK(study.tables() != first);
    CHECK(study(loads()).ran == 0);
    CHECK(study.tables() == first);

    const SweepGrid from_file{.changes = {"workloads.main={kind: messages, file: m.csv}"}, .seeds = 1};
    for (const int flits : {4, 5}) {
        static_cast<void>(study.folder().with("m.csv", fmt::format("from,to,size\n0,1,{} flits\n", flits)));
        CHECK(figure(study(from_file), 0, "workloads.main.finish_ns").mean == 3 + flits);
    }
}

TEST_CASE("a torn or damaged record is run again") {
    const Study study;
    study(loads());
    const std::string clean = study.tables();
    fs::path records;
    for (const auto& file : fs::directory_iterator{study.out() / "records"})
        records = file.path().extension() == ".runs" ? file.path() : records;
    std::string text = contents_of(records);
    text.replace(text.find("\"nodes\":8"), 9, "\"nodes\":9").resize(text.size() - 5);
    std::ofstream{records} << text;
    CHECK(study(loads()).ran == 2);
    CHECK(study.tables() == clean);
}

TEST_CASE("a sweep overwrites no file that is not its own") {
    const Study study;
    create_directory(study.out());
    const fs::path theirs = study.folder().with("out/summary.csv", "mine");
    CHECK_THAT(study.refusal(loads()), says("would be overwritten"));
    CHECK(contents_of(theirs) == "mine");

    remove(theirs);
    study(loads());
    static_cast<void>(study.folder().with("out/summary.csv", "edited"));
    study(loads());
    CHECK(contents_of(theirs) != "edited");
    CHECK(std::ranges::count(fs::directory_iterator{study.out()}, "edited", [](const auto& file) {
              return file.is_regular_file() ? contents_of(file) : "";
          }) == 1);
}

TEST_CASE("an interval is Student's, and covers the true mean 95% of the time") {
    CHECK_THAT(estimate_of({1, 2, 3}).margin, within(1e-6, 4.302653 / std::sqrt(3)));
    CHECK(std::isnan(estimate_of({1}).margin));

    // Each point has 4 seeds of its own, and Bernoulli sources offer exactly their load on average.
    const SweepResults results = Study{}({.changes = {"workloads.main.load=0.2", "topology.nodes=2"},
                                          .vary = {"run.seed={from: 0, to: 3996, step: 4}"},
                                          .seeds = 4},
                                         {.jobs = 2});
    int covered = 0;
    for (std::size_t point = 0; point < results.points.size(); ++point) {
        const Estimate accepted = figure(results, point, "workloads.main.accepted");
        covered += std::abs(accepted.mean - 0.2) <= accepted.margin ? 1 : 0;
    }
    CHECK(std::abs(covered - 950) <= 3 * std::sqrt(1000 * 0.95 * 0.05));
}

TEST_CASE("a sweep recommends the buffer that covers the credit loop") {
    const Study study;
    SweepGrid grid{.changes = {"workloads.main.nodes=[0]", "workloads.main.pattern={kind: to, node: 1}"},
                   .vary = {"link.latency=2 cycles,4 cycles",
                            "switch.buffer={from: 1 flit, to: 12 flits, step: 1 flit}"}};
    const std::vector<Recommendation> found = study(grid).recommendations;
    REQUIRE(found.size() == 2);
    CHECK((found[0].value == "5 flits" && found[1].value == "9 flits" &&
           found[1].where == "link.latency=4 cycles"));
    grid.require = {"workloads.main.accepted>=50%"};
    CHECK(study(grid).recommendations.back().value == "5 flits");
}

TEST_CASE("each shipped study meets its expectations at every point") {
    int studies = 0;
    for (const Example& example : examples()) {
        if (Scenario::parse(example.text).settings().find("sweep") == nullptr) continue;
        const Folder folder;
        const SweepResults results =
            sweep(folder.with("s.yaml", example.text), folder.path() / "out", {.seeds = 1});
        INFO(summary(results));
        CHECK(results.failed_rows == 0);
        ++studies;
    }
    CHECK(studies >= 6);
}

}  // namespace
}  // namespace weir::test
