// The label loop with real experiments and scripted oracles. No program is launched.
#include "run/label_loop.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "base/stop.hpp"
#include "run/box_experiment.hpp"
#include "run/pair_experiment.hpp"
#include "run/pool_experiment.hpp"
#include "run/stream_experiment.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::Not;
using testing::SizeIs;
using End = RunSummary::End;
using State = Entry::State;

/// The loop does not catch this, so it leaves on disk what `kill -9` would.
struct Killed : std::exception {};

Reply parity_label(const Question& question) {
  return {Reply::Kind::kLabel, std::to_string(question.query.rows.at(0) % 2)};
}

Reply crash(const Question& /*question*/) {
  return {Reply::Kind::kFailure, "exit code 3", "no licence"};
}

/// Keeps up to `slots` calls open, and always ends the one that started last.
struct ScriptedOracle : Oracle {
  using Script = std::function<Reply(const Question&)>;

  explicit ScriptedOracle(Script answer = parity_label) : script(std::move(answer)) {}

  [[nodiscard]] Index capacity() const override { return slots; }
  void ask(const std::string& call, const Question& question) override {
    on_start(call);
    asked.push_back(question.query);
    open.emplace_back(call, question);
  }
  std::vector<Reply> answers() override {
    throw_if_stopped();
    Reply reply = script(open.back().second);
    reply.call = open.back().first;
    open.pop_back();
    return {reply};
  }
  std::optional<Reply> recover(const std::string& call) override {
    return unrecorded && unrecorded->call == call ? unrecorded : std::nullopt;
  }

  Script script;
  Index slots = 1;
  std::function<void(const std::string& call)> on_start = [](const std::string&) {};
  std::optional<Reply> unrecorded;  ///< An answer that came after an earlier start was killed.
  std::vector<Query> asked;
  std::vector<std::pair<std::string, Question>> open;
};

/// Gives a special reply to some calls, counted from 1, and a label to the others.
ScriptedOracle::Script at_calls(std::set<int> calls, Reply special) {
  return [calls = std::move(calls), special = std::move(special),
          made = 0](const Question& question) mutable {
    return calls.contains(++made) ? special : parity_label(question);
  };
}

/// Returns a line for each entry, with every digit of its figures.
Texts lines_of(const History& history) {
  Texts lines;
  for (const Entry& one : history) {
    lines.push_back(fmt::format("{} {}: {} {} {} {}", fmt::join(one.query.rows, ","),
                                fmt::join(one.query.point, ","), one.label, one.score, one.risk,
                                one.saving));
  }
  return lines;
}

std::vector<Query> queries_of(const History& history) {
  std::vector<Query> queries;
  for (const Entry& entry : history) queries.push_back(entry.query);
  return queries;
}

class WatchedExperiment : public PoolExperiment {
 public:
  using PoolExperiment::PoolExperiment;
  void learn(Entry& entry) override {
    before_learning(entry);
    PoolExperiment::learn(entry);
  }

  std::function<void(const Entry&)> before_learning;
};

/// Odd rows are positive and lie to the right. The first `labelled` rows have their labels.
std::string parity_table(int rows, int labelled) {
  std::string text = "x,y,label\n";
  for (int row = 0; row < rows; ++row) {
    text += fmt::format("{:.3f},{:.3f},{}\n", 2 * (row % 2) + std::sin(1.7 * row), std::cos(row),
                        row < labelled ? std::to_string(row % 2) : "");
  }
  return text;
}

class LabelLoop : public testing::Test {
 protected:
  Inputs load() { return load_inputs(sources, model, notes); }

  RunSummary start(Experiment& experiment, Oracle& oracle) {
    return run(experiment, oracle, options, notes, observer);
  }

  /// Makes one start of the run on the pool, with a new experiment as a new process would have.
  RunSummary start(Oracle& oracle) {
    Inputs inputs = load();
    WatchedExperiment experiment(inputs, by_command, runtime);
    experiment.before_learning = before_learning;
    return start(experiment, oracle);
  }

  RunSummary start(const ScriptedOracle::Script& script = parity_label) {
    ScriptedOracle oracle(script);
    return start(oracle);
  }

  /// Returns the history of a run that has no checkpoint and meets no trouble.
  History undisturbed() {
    const std::string checkpoint = std::exchange(options.checkpoint, "");
    History history = start().history;
    options.checkpoint = checkpoint;
    return history;
  }

  [[nodiscard]] History on_disk() const {
    return load_history(read_checkpoint(options.checkpoint));
  }

  /// Checks that a run of two labels, extended to four, equals a run of four, and returns that.
  History expect_extension_agrees(const std::function<RunSummary()>& start_once) {
    options.budget = 2;
    EXPECT_THAT(start_once().history, SizeIs(2));
    options.budget = 4;
    History extended = start_once().history;
    EXPECT_THAT(extended, SizeIs(4));
    options.checkpoint.clear();
    EXPECT_EQ(lines_of(extended), lines_of(start_once().history));
    return extended;
  }

  Scratch scratch;
  Texts said;
  Notes notes = [this](const std::string& note) { said.push_back(note); };
  Runtime runtime{.threads = 1, .notes = notes};
  Sources sources{.pool = scratch.write("pool.csv", parity_table(16, 2)), .fingerprinted = true};
  Options model{.model = {true, {1.0}, 4.0, {}}, .costs = {}};
  AnswerOptions by_command{OracleKind::kCommand};
  RunOptions options{
      .budget = 4, .checkpoint = scratch.path("run.h5"), .calls = "", .stopping = {}};
  RunObserver observer = [](const History&) {};
  std::function<void(const Entry&)> before_learning = [](const Entry&) {};
};

TEST_F(LabelLoop, ARunThatIsKilledAtAnyPointResumesToTheSameHistory) {
  for (const Index batch : {1, 2}) {
    options.batch = model.batch = batch;
    options.budget = batch + 1;
    int steps = 0;
    int cut = 0;
    const auto step = [&](const auto&) {
      if (++steps == cut) throw Killed();
    };
    observer = step;
    before_learning = step;
    const auto start_with = [&](ScriptedOracle& oracle) {
      oracle.on_start = step;
      return lines_of(start(oracle).history);
    };
    options.checkpoint = scratch.path(fmt::format("whole-{}", batch));
    ScriptedOracle plain;
    const Texts whole = start_with(plain);
    ASSERT_THAT(whole, SizeIs(options.budget));

    const int all_steps = steps;
    for (cut = 1; cut <= all_steps; ++cut) {
      options.checkpoint = scratch.path(fmt::format("cut-{}-{}", batch, cut));
      steps = 0;
      ScriptedOracle oracle;
      EXPECT_THROW(start_with(oracle), Killed);
      EXPECT_EQ(start_with(oracle), whole) << "batch " << batch << ", cut " << cut;
      EXPECT_EQ(oracle.asked, plain.asked) << "batch " << batch << ", cut " << cut;
    }
  }
}

TEST_F(LabelLoop, FreeAnswersAreSavedEverMoreRarelyAndResumeToTheSameHistory) {
  sources.pool = scratch.write("long.csv", parity_table(110, 2));
  model.strategy = "uncertainty";
  options.budget = 100;
  const Texts whole = lines_of(undisturbed());
  double now = 0;
  options.clock = [&] { return now; };
  Rows sizes;
  observer = [&](const History& history) { sizes.push_back(std::ssize(history)); };
  DirectOracle killed(
      [&](const Question& question) {
        if (question.step == 78) now += 5;
        if (question.step == 83) throw Killed();
        return parity_label(question);
      },
      true);
  EXPECT_THROW(start(killed), Killed);
  std::erase_if(sizes, [](Index size) { return size < 60; });
  EXPECT_THAT(sizes, ElementsAre(60, 62, 64, 67, 70, 73, 76, 77, 80));  // 77 is due to the clock.
  EXPECT_EQ(count(on_disk(), State::kLabelled), 80);

  DirectOracle resumed(parity_label, true);
  EXPECT_EQ(lines_of(start(resumed).history), whole);
  EXPECT_EQ(lines_of(on_disk()), whole);
}

TEST_F(LabelLoop, TheDefaultModelIsExtendedAsIfItHadNotStopped) {
  model = {};
  expect_extension_agrees([&] { return start(); });
}

TEST_F(LabelLoop, ParallelAnswersAreRecordedInTheOrderInWhichTheyCome) {
  options.budget = 5;
  ScriptedOracle oracle;
  oracle.slots = 3;
  oracle.on_start = [&](const std::string&) { EXPECT_LT(oracle.open.size(), 3); };
  const auto [end, history] = start(oracle);
  EXPECT_EQ(end, End::kBudgetSpent);
  const std::vector<Query>& asked = oracle.asked;
  ASSERT_THAT(asked, SizeIs(5));
  EXPECT_THAT(queries_of(history), ElementsAre(asked[2], asked[3], asked[4], asked[1], asked[0]));
  for (const Entry& entry : history) {
    EXPECT_EQ(entry.label, std::to_string(entry.query.rows[0] % 2));
    EXPECT_EQ(std::ranges::count(asked, entry.query), 1);
  }
  EXPECT_EQ(lines_of(on_disk()), lines_of(history));
}

TEST_F(LabelLoop, ARetryThatSucceedsChangesNothing) {
  const History whole = undisturbed();
  ScriptedOracle oracle(at_calls({2, 3}, crash({})));
  EXPECT_EQ(lines_of(start(oracle).history), lines_of(whole));
  EXPECT_EQ(std::ranges::count(oracle.asked, whole[1].query), 3);
  EXPECT_THAT(said, Contains(says({"exit code 3", "no licence", "trying again"})).Times(2));
}

TEST_F(LabelLoop, AQueryThatKeepsFailingIsSetAsideUntilItIsRetried) {
  const History first = start(at_calls({1, 2, 3}, {Reply::Kind::kLabel, "maybe"})).history;
  ASSERT_THAT(first, SizeIs(5));  // It does not count towards the budget.
  EXPECT_EQ(first[0].state, State::kFailed);
  EXPECT_THAT(first[0].detail, says({"'maybe'", "neither"}));

  options.budget = 5;
  ScriptedOracle oracle;
  start(oracle);
  EXPECT_THAT(oracle.asked, ElementsAre(Not(first[0].query)));

  options.budget = 6;
  options.retry_failed = true;
  const History last = start().history;
  EXPECT_THAT(last, Each(Field(&Entry::state, State::kLabelled)));
  ASSERT_THAT(last, SizeIs(6));
  EXPECT_EQ(last.back().query, first[0].query);
}

TEST_F(LabelLoop, ABrokenOracleEndsTheRunAndNoQueryIsBlamed) {
  options.retries = 1;
  options.most_failures = 2;
  ScriptedOracle oracle(at_calls({2, 3, 4, 5}, crash({})));
  const auto [end, history] = start(oracle);
  EXPECT_EQ(end, End::kOracleBroken);
  EXPECT_THAT(oracle.asked, SizeIs(5));
  EXPECT_THAT(history, SizeIs(1));
  EXPECT_EQ(lines_of(start().history), lines_of(undisturbed()));
}

TEST_F(LabelLoop, NoAuditRowIsBoughtTwiceAfterParallelCallsHaveFailed) {
  by_command.audit_share = 0.5;
  options.retries = 0;
  options.most_failures = 2;
  // Only the audit's second row is answered. Its first row fails, and is dropped from the history.
  ScriptedOracle oracle(at_calls({2, 3, 4, 5}, crash({})));
  oracle.slots = 4;
  ASSERT_EQ(start(oracle).end, End::kOracleBroken);

  options.budget = 6;
  const std::vector<Query> bought = queries_of(start().history);
  ASSERT_THAT(bought, SizeIs(6));
  EXPECT_THAT(bought, Contains(oracle.asked.at(1)));
  for (const Query& query : bought) EXPECT_EQ(std::ranges::count(bought, query), 1);
}

TEST_F(LabelLoop, AFullDiskEndsTheRunAndNoQueryIsBlamed) {
  options.retries = 0;
  EXPECT_EQ(start(at_calls({2}, {.kind = Reply::Kind::kFailure, .disk_full = true})).end,
            End::kDiskFull);
  EXPECT_EQ(lines_of(start().history), lines_of(undisturbed()));
}

TEST_F(LabelLoop, ASkippedQueryIsNeverAskedAgain) {
  options.most_failures = 1;  // A skip is no failure.
  by_command.skip_labels = {"unsure"};
  start(at_calls({1}, {Reply::Kind::kSkip}));
  options.budget = 100;
  options.retry_failed = true;
  ScriptedOracle oracle(at_calls({1}, {Reply::Kind::kLabel, "Unsure"}));
  const auto [end, history] = start(oracle);
  EXPECT_EQ(end, End::kExhausted);
  EXPECT_EQ(count(history, State::kFailed), 2);
  EXPECT_EQ(count(history, State::kLabelled), 12);
  EXPECT_THAT(oracle.asked, SizeIs(9));
}

TEST_F(LabelLoop, UndoTakesBackAWrongAnswer) {
  int calls = 0;
  const auto script = [&](const Question& question) -> Reply {
    EXPECT_EQ(question.can_undo, ++calls > 1);
    if (calls == 2) return {Reply::Kind::kLabel, std::to_string(1 - question.query.rows[0] % 2)};
    return calls == 3 ? Reply{Reply::Kind::kUndo} : parity_label(question);
  };
  const History corrected = start(script).history;
  const History whole = undisturbed();
  ASSERT_EQ(queries_of(corrected), queries_of(whole));
  for (std::size_t i = 0; i < whole.size(); ++i) {
    EXPECT_EQ(corrected[i].label, whole[i].label);
    EXPECT_NEAR(corrected[i].risk, whole[i].risk, 1e-12);  // Undo refits, so the last bits differ.
  }
  EXPECT_EQ(calls, 6);
}

TEST_F(LabelLoop, QuitKeepsTheAnswersAndTheOpenQuery) {
  EXPECT_EQ(start(at_calls({3}, {Reply::Kind::kQuit})).end, End::kQuit);
  EXPECT_EQ(count(on_disk(), State::kLabelled), 2);
  EXPECT_EQ(count(on_disk(), State::kWaiting), 1);
  EXPECT_EQ(lines_of(start().history), lines_of(undisturbed()));
}

TEST_F(LabelLoop, ACallIsSavedBeforeItStartsAndAnAnswerBeforeItIsLearned) {
  int checks = 0;
  ScriptedOracle oracle;
  oracle.slots = 2;
  oracle.on_start = [&](const std::string& call) {
    ++checks;
    for (const std::string& file : {options.checkpoint, options.checkpoint + ".previous"})
      EXPECT_THAT(load_history(read_checkpoint(file)), Contains(Field(&Entry::call, call)));
  };
  before_learning = [&](const Entry& entry) {
    ++checks;
    EXPECT_THAT(on_disk(), Contains(testing::AllOf(Field(&Entry::query, entry.query),
                                                   Field(&Entry::label, entry.label))));
  };
  start(oracle);
  EXPECT_EQ(checks, 8);
}

TEST_F(LabelLoop, AnAnswerThatCameAfterAKillIsNotBoughtAgain) {
  const History whole = undisturbed();
  for (const bool answered : {true, false}) {
    options.checkpoint = scratch.path(answered ? "answered" : "lost");
    ScriptedOracle killed([](const Question& question) {
      if (question.step == 2) throw Killed();
      return parity_label(question);
    });
    EXPECT_THROW(start(killed), Killed);
    const auto& [call, question] = killed.open.at(0);
    ScriptedOracle resumed;
    if (answered) resumed.unrecorded.emplace(parity_label(question)).call = call;
    EXPECT_EQ(lines_of(start(resumed).history), lines_of(whole));
    EXPECT_EQ(std::ranges::count(resumed.asked, question.query), answered ? 0 : 1);
  }
}

TEST_F(LabelLoop, ACancelledTokenEndsTheRunWithEveryAnswerSaved) {
  const CancelToken token;
  const StopScope scope(token);
  ScriptedOracle oracle([&](const Question& question) {
    if (question.step == 2) token.cancel();
    return parity_label(question);
  });
  EXPECT_EQ(start(oracle).end, End::kSignalled);
  EXPECT_THAT(oracle.asked, SizeIs(2));
  EXPECT_EQ(count(on_disk(), State::kLabelled), 2);

  token.reset();
  oracle.script = parity_label;
  const History whole = undisturbed();
  EXPECT_EQ(lines_of(start(oracle).history), lines_of(whole));
  EXPECT_EQ(oracle.asked, queries_of(whole));
}

TEST_F(LabelLoop, RunningCallsFinishAfterAStopSoonButNotAfterACancellation) {
  options.budget = 8;
  for (const Stop stop : {Stop::kSoon, Stop::kNow}) {
    const CancelToken token;
    const StopScope scope(token);
    options.checkpoint = scratch.path(stop == Stop::kSoon ? "soon" : "now");
    ScriptedOracle oracle([&](const Question& question) {
      request_stop(stop);
      return parity_label(question);
    });
    oracle.slots = 3;
    EXPECT_EQ(start(oracle).end, End::kSignalled);
    EXPECT_THAT(oracle.asked, SizeIs(3));
    EXPECT_EQ(count(on_disk(), State::kLabelled), stop == Stop::kSoon ? 3 : 1);
  }
  EXPECT_THAT(said, Contains(says({"2 running call(s) are ended"})).Times(1));
}

TEST_F(LabelLoop, TheTargetRiskMustHoldForAsManyLabelsAsThePatience) {
  options.budget = 8;
  const History whole = undisturbed();
  for (int i = 0; i < 3; ++i) ASSERT_GT(whole[i].risk, whole[i + 1].risk);
  options.stopping.target_risk = whole[2].risk;
  options.stopping.patience = 2;
  const auto [end, history] = start();
  EXPECT_EQ(end, End::kRiskReached);
  EXPECT_THAT(history, SizeIs(4));

  options.stopping = {};  // The rules may change from one start to the next.
  EXPECT_EQ(lines_of(start().history), lines_of(whole));
}

TEST_F(LabelLoop, ALabelIsBoughtOnlyWhileItsSavingOverThePopulationCoversItsCost) {
  options.checkpoint.clear();
  const double first_saving = start().history.at(0).saving;
  options.stopping = {.label_cost = 1001 * first_saving, .population = 1000, .target_risk = {}};
  options.stopping.patience = 1;
  const auto [end, history] = start();
  EXPECT_EQ(end, End::kNotWorthALabel);
  EXPECT_THAT(history, SizeIs(0));

  options.stopping.population = 1002;
  EXPECT_THAT(start().history, Not(SizeIs(0)));
  options.stopping.label_cost = 1e6;
  options.stopping.patience = 3;
  EXPECT_THAT(start().history, SizeIs(2));
}

TEST_F(LabelLoop, NoRuleStopsARunThatHasSeenOnlyOneClass) {
  sources.pool = scratch.write("one.csv", parity_table(16, 1));
  options.stopping = {.label_cost = 1e6, .population = {}, .target_risk = 1, .patience = 1};
  EXPECT_EQ(start([](const Question&) {
              return Reply{Reply::Kind::kLabel, "0"};
            }).end,
            End::kBudgetSpent);
}

TEST_F(LabelLoop, ABoxIsAskedAboutPointsWithinItsBounds) {
  sources.bounds = read_bounds(scratch.write("box.csv", "name,lo,hi\nx,-1,3\ny,-1,1\n"));
  model.strategy = "uncertainty";
  const History history = expect_extension_agrees([&] {
    Inputs inputs = load();
    BoxExperiment experiment(inputs, by_command, runtime);
    ScriptedOracle oracle([](const Question& question) {
      return Reply{Reply::Kind::kLabel, numbers(question.input, "x").at(0) > 1 ? "1" : "0"};
    });
    return start(experiment, oracle);
  });
  for (const Entry& entry : history) {
    EXPECT_THAT(entry.query.point,
                ElementsAre(testing::DoubleNear(1, 2), testing::DoubleNear(0, 1)));
    EXPECT_EQ(entry.label, entry.query.point[0] > 1 ? "1" : "0");
  }
}

TEST_F(LabelLoop, APairIsJudgedByTheRowOfItsWinner) {
  sources.pool = scratch.write("items.csv", parity_table(6, 0));
  sources.classes = Classes{{"b", "a"}};
  const History history = expect_extension_agrees([&] {
    Inputs items = load();
    PairExperiment experiment(items, {}, {}, by_command, runtime);
    ScriptedOracle oracle([](const Question& question) {
      return Reply{Reply::Kind::kLabel, std::to_string(question.query.rows.at(question.step % 2))};
    });
    return start(experiment, oracle);
  });
  Texts labels;
  for (const Entry& entry : history) labels.push_back(entry.label);
  EXPECT_THAT(labels, ElementsAre("b", "a", "b", "a"));
}

struct VerdictList : VerdictSink {
  Index open(bool /*resumed*/) override { return 0; }
  [[nodiscard]] std::optional<bool> earlier(Index /*row*/) const override { return {}; }
  void write(const Verdict& verdict) override {
    rows.push_back(verdict.row);
    if (verdict.accepted) accepted.push_back(verdict.row);
  }
  void flush() override {}

  Rows rows;
  Rows accepted;
};

TEST_F(LabelLoop, AStreamGivesEachRowOneVerdictAndAReplayBuysNothing) {
  options.batch = std::numeric_limits<Index>::max();
  const auto feed = [&](VerdictList& verdicts) {
    Inputs inputs = load();
    StreamReader reader([text = parity_table(40, 40)]() mutable { return std::exchange(text, {}); },
                        inputs.table, sources.columns);
    StreamExperiment experiment(inputs, reader, {.sample = {}, .length = 40, .budget = 4}, verdicts,
                                {OracleKind::kStream}, runtime);
    return start(experiment, experiment).history;
  };
  VerdictList first;
  const History history = feed(first);
  EXPECT_EQ(first.rows, consecutive(40));
  ASSERT_THAT(first.accepted, SizeIs(4));
  ASSERT_THAT(history, SizeIs(4));
  for (std::size_t i = 0; i < history.size(); ++i) {
    EXPECT_THAT(history[i].query.rows, ElementsAre(first.accepted[i]));
    EXPECT_EQ(history[i].label, std::to_string(first.accepted[i] % 2));
  }
  VerdictList second;
  EXPECT_EQ(lines_of(feed(second)), lines_of(history));
  EXPECT_EQ(second.accepted, first.accepted);
}

}  // namespace
}  // namespace prospect::test
