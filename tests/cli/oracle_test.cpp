// A command as the oracle: answers, failures, parallel calls and signals.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "support/campaign.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

TEST_F(Campaign, TheOracleGetsItsRowAsTextAndNothingIsRun) {
  const std::string cell = "=$(touch " + scratch.path("pasted") + R"(); ""x"")";
  pool = scratch.write("p.csv", "name;x;label\na;0;no\n\"" + cell + "\";0,5;\nc;1;yes\n");
  const std::string history = output_of(
      {"run", pool, "--id-column", "name", "--budget", "1", "--checkpoint", scratch.path("c"),
       "--oracle",
       R"(cat >$PROSPECT_DIR/seen; echo chatter; echo $PROSPECT_ROW >&2; printf 'YES\r\n\n')"});
  EXPECT_THAT(column(history, "label"), ElementsAre("yes"));
  EXPECT_THAT(lines("c.calls/row-1/seen"), ElementsAre("name,x,label", '"' + cell + "\",0.5,"));
  EXPECT_THAT(lines("c.calls/row-1/errors.txt"), ElementsAre("1"));
  EXPECT_FALSE(exists("pasted"));
}

TEST_F(Campaign, AThresholdOnAnyRanksGivesTheHistoryOfTheClasses) {
  const std::string history = output_of(run("classes", 8));
  EXPECT_EQ(lines("classes.log"), column(history, "row"));
  EXPECT_EQ(output_of(run("numbers", 8, "awk -F, 'NR == 2 { print $7 }'; exit",
                          {"--threshold", "2", "--learn-from", "classes"}),
                      3),
            history);
  EXPECT_THAT(error_of(run("numbers", 9, ":", {"--threshold", "3"})), says({"--threshold '2'"}));
}

TEST_F(Campaign, ARowThatKeepsFailingIsSetAsideWithItsErrors) {
  const Words rows = column(output_of(run("plain", 1)), "row");
  for (const auto& [name, fault, reason] :
       {std::tuple("a", "echo 1; exit 3", "exit code 3"),
        std::tuple("b", "echo maybe; exit", "'maybe'"), std::tuple("c", "exit", "no answer"),
        std::tuple("d", "echo 1; sleep 60", "within 1 s")}) {
    const std::string before =
        "if [ $PROSPECT_ROW = " + rows[0] + " ]; then echo diverged >&2; " + fault + "; fi";
    const std::string history =
        output_of(run(name, 3, before, {"--oracle-timeout", "1", "--oracle-retries", "1"}));
    EXPECT_THAT(column(history, "row"),
                testing::AllOf(testing::SizeIs(3), testing::Not(testing::Contains(rows[0]))));
    EXPECT_EQ(std::ranges::count(lines(name + std::string(".log")), rows[0]), 2);
    EXPECT_THAT(output_of({"status", scratch.path(name), "--history"}),
                says({"failed", reason, "diverged"}));
  }
  EXPECT_EQ(column(output_of(run("a", 4, ":", {"--retry-failed"})), "row").back(), rows[0]);
}

TEST_F(Campaign, RetriesAndAMendedOracleLeaveNoTraceInTheHistory) {
  const std::string whole = output_of(run("whole", 5));
  EXPECT_EQ(output_of(run("flaky", 5, "case $PROSPECT_DIR in *.2) ;; *) exit 1 ;; esac")), whole);

  const Outcome broken = run_prospect(run("broken", 50, "no-such-simulator || exit"));
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.err, says({"no-such-simulator", "keeps failing"}));
  EXPECT_EQ(lines("broken.log").size(), 15);
  EXPECT_EQ(output_of(run("broken", 5)), whole);
}

TEST_F(Campaign, CallsRunSideBySideOnAllRanksAndNoRowIsAskedTwice) {
  const std::string barrier = "echo $(cut -d' ' -f4 /proc/$PPID/stat) >>" + scratch.path("ranks") +
                              "; until [ $(wc -l <" + scratch.path("c.log") +
                              ") -ge 5 ]; do sleep 0.02; done";
  const Words rows =
      column(output_of(run("c", 12, barrier, {"--parallel-oracles", "5"}), 3), "row");
  EXPECT_THAT(lines("c.log"), testing::UnorderedElementsAreArray(rows));
  EXPECT_EQ(std::set(rows.begin(), rows.end()).size(), 12);
  const Words ranks = lines("ranks");
  EXPECT_EQ(std::set(ranks.begin(), ranks.end()).size(), 3);
}

TEST_F(Campaign, TheOracleMayBeAnMpiProgram) {
  const std::string nested = fmt::format("{} results 1 </dev/null >&2 || exit",
                                         fmt::join(launch("tests/dispatcher_probe", 2), " "));
  EXPECT_EQ(output_of(run("nested", 2, nested), 2), output_of(run("plain", 2)));
}

TEST_F(Campaign, OnUsr1TheRunningCallFinishesAndTheRunResumes) {
  const std::string whole = output_of(run("whole", 6));
  for (const int ranks : {0, 2}) {
    const std::string name = std::to_string(ranks);
    Process process(launch("prospect", ranks) +
                    run(name, 6,
                        "while [ $PROSPECT_STEP = 3 -a ! -e " + scratch.path(name + ".go") +
                            " ]; do sleep 0.02; done"));
    await([&] { return lines(name + ".log").size() == 3; });
    EXPECT_EQ(status(name, "running") + status(name, "labels") + status(name, "asked"), "yes21");
    EXPECT_THAT(error_of(run(name, 6)), says({"another job"}));
    process.kill(SIGUSR1);
    scratch.write(name + ".go", "");
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 75) << outcome.err;
    EXPECT_THAT(parse_csv(outcome.out).size(), testing::AllOf(testing::Ge(3), testing::Lt(6)));
    EXPECT_EQ(status(name, "running"), "no");
    EXPECT_EQ(output_of(run(name, 6), 3 - ranks), whole);
    EXPECT_EQ(lines(name + ".log").size(), 6);
  }
}

TEST_F(Campaign, HoweverItEndsNoChildIsLeftBehind) {
  const std::string whole = output_of(run("whole", 2));
  for (const int signal : {SIGTERM, SIGINT, SIGKILL}) {
    const std::string name = std::to_string(signal);
    const std::string pids = scratch.path(name + ".pids");
    Process process(
        launch("prospect") +
        run(name, 2,
            fmt::format("(setsid sleep 100 & echo $! >>{0}); echo $$ >>{0}; sleep 100", pids)));
    await([&] { return lines(name + ".pids").size() == 2; });
    process.kill(signal);
    EXPECT_EQ(process.wait().status, signal == SIGKILL ? 137 : 75);
    await([&] { return std::ranges::none_of(lines(name + ".pids"), is_alive); });
    EXPECT_EQ(output_of(run(name, 2)), whole);
  }
}

TEST_F(Campaign, NoCallStartsThatIsUnlikelyToEndInTime) {
  output_of(run("c", 1, "sleep 1.5"));
  const Outcome outcome = run_prospect(run("c", 5, ":", {"--time-limit", "0:01"}));
  EXPECT_EQ(outcome.status, 75);
  EXPECT_THAT(outcome.err, says({"--time-limit"}));
  EXPECT_EQ(lines("c.log").size(), 1);

  EXPECT_EQ(run_prospect(run("d", 5, "sleep 100", {"--time-limit", "0.5"})).status, 75);
  EXPECT_EQ(status("d", "failed"), "0");
  EXPECT_THAT(error_of(run("d", 5, ":", {"--time-limit", "soon"})),
              says({"--time-limit", "1:30:00"}));
}

TEST_F(Campaign, AStudyThatIsStoppedKeepsItsRuns) {
  const Words study = {"study", "ripley",      "--runs", "100000",       "--queries",
                       "3",     "--pool-size", "20",     "--checkpoint", scratch.path("s")};
  Process process(launch("prospect") + study);
  await([&] { return exists("s.previous"); });
  process.kill(SIGTERM);
  EXPECT_EQ(process.wait().status, 75);
  EXPECT_GT(std::stoi(status("s", "made")), 0);
}

TEST_F(Campaign, FailuresCountAcrossRestartsAndRetriedRowsBlameNoOracle) {
  const std::string stopping = "kill -USR1 $(cut -d' ' -f4 /proc/$PPID/stat)";
  const Words options = {"--oracle-retries", "0", "--max-failures", "3"};
  const auto calls = [&](const std::string& test) {
    return "[ $(wc -l <" + scratch.path("c.log") + ") " + test + " ]";
  };
  EXPECT_EQ(
      run_prospect(run("c", 9, calls("-lt 3") + " || " + stopping + "; exit 1", options)).status,
      75);
  EXPECT_EQ(status("c", "failed"), "2");
  EXPECT_EQ(run_prospect(run("c", 9, "exit 1", options)).status, 1);
  EXPECT_EQ(lines("c.log").size(), 4);

  const std::string every_other =
      "[ $(($(wc -l <" + scratch.path("d.log") + ") % 2)) = 0 ] || exit 1";
  const Words rows = column(output_of(run("d", 4, every_other, options)), "row");
  output_of(run("d", 4, "exit 1", options + Words{"--retry-failed"}));
  EXPECT_EQ(status("d", "failed") + std::to_string(lines("d.log").size()), "48");
  const std::string known_bad =
      "[ $(grep -cx $PROSPECT_ROW " + scratch.path("d.log") + ") = 1 ] || exit 1";
  const Words more =
      column(output_of(run("d", 5, known_bad, options + Words{"--retry-failed"})), "row");
  EXPECT_EQ(more, rows + Words{lines("d.log").back()});
  EXPECT_EQ(status("d", "failed") + std::to_string(lines("d.log").size()), "413");
}

TEST_F(Campaign, AForgottenThresholdCanBeAddedWhileNothingIsBought) {
  const Outcome outcome = run_prospect(run("c", 2, "echo 2.5; exit", {"--max-failures", "1"}));
  EXPECT_THAT(outcome.err, says({"--threshold"}));
  EXPECT_THAT(column(output_of(run("c", 2, "echo 2.5; exit", {"--threshold", "2"})), "label"),
              ElementsAre("1", "1"));
}

TEST_F(Campaign, AKeeperThatIsKilledLeavesNoCommandBehind) {
  output_of(run("c", 1,
                "case $PROSPECT_DIR in *.2) ;; *) echo $$ >" + scratch.path("pid") +
                    "; kill -9 $PPID; sleep 100 ;; esac"));
  await([&] { return !is_alive(lines("pid").at(0)); });
}

}  // namespace
}  // namespace prospect::test
