// What becomes of an oracle's answer: with late output, a full disk, a lost checkpoint, and calls
// that write files side by side.
#include <fmt/format.h>

#include "run/call_record.hpp"
#include "support/campaign.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;
using testing::Not;

class Calls : public Campaign {
 protected:
  /// Runs a shell script in the scratch folder, with the program and these words as "$@".
  Outcome in_shell(const std::string& script, const Words& words, const Words& wrapper = {},
                   int ranks = 0) {
    return Process(wrapper + Words{"sh", "-c", "cd \"$0\"; " + script, scratch.path("")} +
                   launch("prospect", ranks) + words)
        .wait();
  }

  void write_program(const std::string& name, const std::string& script) {
    std::filesystem::permissions(scratch.write(name, "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
  }
};

/// A fixture with a small file system at disk/, which only the script's own processes see.
class SmallDisk : public Calls {
 protected:
  /// An oracle's command that uses up the space.
  static constexpr const char* kFill = "cat /dev/zero >disk/filler 2>/dev/null";

  Outcome on_disk(const std::string& script, const Words& words) {
    return in_shell("mkdir -p disk; mount -t tmpfs -o size=1m none disk || exit 77; " + script,
                    words, {"unshare", "-rm"});
  }

  void SetUp() override {
    if (on_disk(":", {}).status != 0) GTEST_SKIP() << "this user cannot mount a tmpfs";
  }
};

TEST_F(Calls, AMissingCheckpointBesideItsSpareIsRefused) {
  const Words calls = {"--calls", scratch.path("folders")};
  output_of(run("c", 4, ":", calls));
  const std::string spare = read_file(scratch.path("c.previous"));
  std::filesystem::remove(scratch.path("c"));
  EXPECT_THAT(error_of(run("c", 2, ":", calls)), says({"missing", "c.previous", "folders"}));
  EXPECT_THAT(error_of({"status", scratch.path("c")}), says({"c.previous"}));
  EXPECT_EQ(read_file(scratch.path("c.previous")), spare);
  scratch.write("c", spare);
  EXPECT_EQ(output_of(run("c", 5, ":", calls)), output_of(run("whole", 5)));
  EXPECT_EQ(lines("c.log").size(), 5);

  const auto study = [&](const char* runs) {
    return Words{"study", "ripley",      "--runs", runs,           "--queries",
                 "2",     "--pool-size", "20",     "--checkpoint", scratch.path("s")};
  };
  output_of(study("1"));
  output_of(study("2"));
  std::filesystem::remove(scratch.path("s"));
  EXPECT_THAT(error_of(study("2")), says({"missing", "s.previous"}));
  std::filesystem::remove(scratch.path("s.previous"));
  output_of(study("2"));
}

TEST_F(Calls, WhatIsPrintedAfterTheCommandHasExitedIsNoAnswer) {
  const std::string oracle =
      "(trap 'echo 0; exit' TERM; touch $PROSPECT_DIR/ready; while :; do sleep 0.02; done) & "
      "until [ -e $PROSPECT_DIR/ready ]; do sleep 0.02; done; echo 1; exit";
  const std::string history = output_of(run("c", 1, oracle));
  EXPECT_THAT(column(history, "label"), ElementsAre("1"));
  EXPECT_EQ(read_outcome(scratch.path("c.calls/row-" + column(history, "row").at(0))).text, "1");
}

TEST_F(Calls, AFolderOfVersion1StillGivesItsAnswer) {
  scratch.write("status.txt", "exit code 0\n1.5\n");
  scratch.write("output.txt", "chatter\nyes\n");
  const Reply answer = read_outcome(scratch.path(""));
  EXPECT_EQ(answer.kind, Reply::Kind::kLabel);
  EXPECT_EQ(answer.text, "yes");
}

TEST_F(Calls, AFileSizeLimitCutsOffNoAnswerAndBlamesNoQuery) {
  const std::string limited = "ulimit -f 1000; exec \"$@\"";
  const Outcome chatty = in_shell(limited, run("a", 2, "trap '' XFSZ; yes 0 | head -c 2000000"));
  EXPECT_EQ(chatty.out, output_of(run("whole", 2))) << chatty.err;
  EXPECT_EQ(lines("a.log").size(), 2);

  const Outcome stopped =
      in_shell(limited, run("b", 2, "head -c 2000000 /dev/zero >$PROSPECT_DIR/big || exit"));
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, says({"out of space", "not set aside"}));
  EXPECT_EQ(status("b", "failed"), "0");
  EXPECT_EQ(output_of(run("b", 2)), chatty.out);
}

TEST_F(SmallDisk, AWholeAnswerIsKeptThoughNotEvenTheCheckpointCanBeWritten) {
  Words words = run("c", 2, fmt::format("[ $PROSPECT_STEP = 2 ] || {}", kFill));
  words.back() = "disk/c";
  const Outcome outcome = on_disk(R"("$@" >/dev/null && exit 9; rm disk/filler; "$@")", words);
  EXPECT_EQ(outcome.out, output_of(run("whole", 2))) << outcome.err;
  EXPECT_EQ(lines("c.log").size(), 2);
}

TEST_F(SmallDisk, ACutOffAnswerIsNoLabelAndItsQueryIsNotBlamed) {
  for (const std::string ending : {"printf 1; exit", "exit 1", "echo garbage; exit"}) {
    const Outcome outcome = on_disk(
        "\"$@\"",
        run("c", 1, kFill + ("; " + ending), {"--calls", "disk/calls", "--oracle-retries", "0"}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, says({"out of space", "disk/calls"}));
    EXPECT_EQ(status("c", "labels") + status("c", "failed"), "00");
  }
  EXPECT_THAT(lines("c.log"), testing::AllOf(testing::SizeIs(3), testing::Each(lines("c.log")[0])));
}

TEST_F(Calls, IsolatedCallsOfASolverWithFixedFileNamesGetTheirOwnAnswers) {
  // No call reads its result before four have written theirs.
  write_program("my solver.sh", R"sh(
    awk -F, 'NR == 2 { print $7 }' >output.txt
    echo solving
    echo >>"$PROSPECT_START_DIR/written"
    until [ $(wc -l <"$PROSPECT_START_DIR/written") -ge 4 ]; do sleep 0.02; done
    cat output.txt)sh");
  const Outcome outcome =
      in_shell("\"$@\"",
               {"run", "pool.csv", "--oracle", "'./my solver.sh'", "--threshold", "2", "--budget",
                "8", "--checkpoint", "c", "--parallel-oracles", "4", "--isolate-calls"},
               {}, 2);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, Not(says({"--isolate-calls"})));
  const Words truth = column(read_file(pool), "x7");
  const auto history = parse_csv(output_of({"status", scratch.path("c"), "--history"}));
  ASSERT_EQ(history.size(), 8);
  for (const Record& call : history) {
    EXPECT_EQ(call.at("detail"), truth.at(std::stoi(call.at("row"))));
    EXPECT_THAT(lines("c.calls/" + call.at("call") + "/output.txt"),
                ElementsAre(call.at("detail")));
  }
  EXPECT_FALSE(exists("output.txt"));
}

TEST_F(Calls, SharedFoldersAndRelativeFilesDrawANote) {
  EXPECT_THAT(run_prospect(run("a", 1, ":", {"--parallel-oracles", "2"})).err,
              says({"share one working directory", "--isolate-calls"}));
  scratch.write("solve.sh", "echo 1");
  const auto notes = [&](const std::string& oracle) {
    return in_shell("\"$@\"", {"run", "pool.csv", "--oracle", oracle, "--budget", "1",
                               "--checkpoint", "b", "--isolate-calls"})
        .err;
  };
  EXPECT_THAT(notes("sh solve.sh"), says({R"("$PROSPECT_START_DIR"/solve.sh)"}));
  EXPECT_THAT(notes(R"(sh "$PROSPECT_START_DIR"/solve.sh)"), Not(says({"--isolate-calls"})));
  EXPECT_THAT(output_of({"status", scratch.path("b"), "--history"}), says({"labelled"}));
}

TEST_F(Calls, ACallThatIgnoresTermIsKilled) {
  Process process(launch("prospect") +
                  run("c", 1, "trap '' TERM; echo $$ >" + scratch.path("pid") + "; sleep 1000"));
  await([&] { return lines("pid").size() == 1; });
  process.kill(SIGTERM);
  EXPECT_EQ(process.wait().status, 75);
  EXPECT_FALSE(is_alive(lines("pid")[0]));
}

TEST_F(Calls, TheTimeLimitEndsAPromptAndAStreamThatHearNothing) {
  const std::string silent = "rm -f pipe; mkfifo pipe; exec \"$@\" --time-limit 0.5 <>pipe";
  EXPECT_EQ(in_shell(silent, {"run", pool, "--interactive", "--checkpoint", "c"}).status, 75);
  EXPECT_EQ(in_shell(silent, {"stream", pool, "--budget", "1"}).status, 75);
}

TEST_F(Calls, AnIdAlwaysMeansThatItem) {
  const std::string items = scratch.write("i.csv", "name,u\nA,1\nB,5\nfirst,3\nb,2\nsecond,0\n");
  const auto compare = [&](const std::string& name, const Words& more) {
    return run_prospect(Words{"compare", items, "--id-column", "name", "--utility-column", "u",
                              "--budget", "10", "--checkpoint", scratch.path(name)} +
                        more);
  };
  const Outcome judged =
      compare("c", {"--oracle", "tail -2 | sort -t, -k2,2nr | head -1 | cut -d, -f1"});
  EXPECT_EQ(judged.out, compare("replay", {"--replay"}).out);
  EXPECT_THAT(judged.err, Not(says({"failed"})));
  const Outcome stubborn = compare("d", {"--oracle", "echo B", "--oracle-retries", "0"});
  EXPECT_THAT(column(stubborn.out, "winner"), testing::Each("B"));
  EXPECT_THAT(stubborn.err, says({"the id of another item"}));
}

TEST_F(Calls, WriteTableKeepsTheAnswersOfSkipLabel) {
  const Words options = {"--skip-label", "unclear", "--write-table", scratch.path("t.csv")};
  const auto skipped = [&] {
    return std::ranges::count(column(read_file(scratch.path("t.csv")), "label"), "unclear");
  };
  const std::string oracle = "case $(wc -l <" + scratch.path("c.log") +
                             ") in 1) echo unclear; exit ;; 2) echo unclear; exit 1 ;; esac";
  output_of(run("c", 1, oracle, options + Words{"--oracle-retries", "0"}));
  EXPECT_EQ(skipped(), 1);
  EXPECT_EQ(column(read_file(scratch.path("t.csv")), "label").at(std::stoi(lines("c.log")[0])),
            "unclear");
  Process(launch("prospect") +
              Words{"run", pool, "--interactive", "--checkpoint", scratch.path("i")} + options,
          "unclear\nskip\nunclear\n1")
      .wait();
  EXPECT_EQ(skipped(), 2);
  EXPECT_EQ(status("i", "labels"), "1");
}

TEST_F(Calls, ShowAddsColumnsToTheHistory) {
  const Words x7 = column(read_file(pool), "x7");
  const Words show = {"--show", "X7,label"};
  for (const Words& words :
       {run("c", 2, ":", show), Words{"run", pool, "--replay", "--budget", "2"} + show}) {
    const auto history = parse_csv(output_of(words));
    ASSERT_EQ(history.size(), 2);
    EXPECT_EQ(history[1].at("x7"), x7.at(std::stoi(history[1].at("row"))));
    EXPECT_TRUE(history[1].contains("pool_label") && !history[1].contains("x1"));
  }
}

TEST_F(Calls, AnOptionWithNoEffectIsAcceptedAndSaysSo) {
  const auto expect_notes = [&](const Words& command, const Words& options) {
    const Outcome outcome = Process(launch("prospect") + command + options, read_file(pool)).wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const std::string& word : options) {
      if (!word.starts_with("--")) continue;
      EXPECT_EQ(occurrences(outcome.err, word + " has no effect"), 1) << word << outcome.err;
    }
  };
  const Words loop = {"--calls",        "x", "--oracle-retries", "1",
                      "--max-failures", "2", "--retry-failed",   "--isolate-calls",
                      "--patience",     "2", "--population",     "9"};
  expect_notes({"run", pool, "--replay", "--budget", "1"}, loop);
  expect_notes({"stream", pool, "--budget", "0"},
               loop + Words{"--parallel-oracles", "2", "--oracle-timeout", "9"});
  expect_notes(
      {"compare", scratch.write("i.csv", "name\nash\nbox\n"), "--id-column", "name", "--rank"},
      loop + Words{"--batch", "2", "--skip-label", "tie", "--kernel", "se"});
  expect_notes(run("c", 1), {"--retry-failed"});
  EXPECT_THAT(
      run_prospect(
          run("d", 1, ":", {"--target-risk", "0.1", "--patience", "2", "--oracle-retries", "1"}))
          .err,
      Not(says({"no effect"})));
}

}  // namespace
}  // namespace prospect::test
