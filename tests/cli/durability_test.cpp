// No label is lost: to a kill, to a flipped bit, or to a later version. PROSPECT_KILLS sets how
// many kills there are.
#include <iostream>
#include <thread>

#include "base/random.hpp"
#include "parallel/archive.hpp"
#include "run/history.hpp"
#include "store/store.hpp"
#include "support/campaign.hpp"

namespace prospect::test {
namespace {

/// Returns the ids of a process's children.
Words children_of(pid_t parent) {
  const std::string id = std::to_string(parent);
  return split(trim(peek_file("/proc/" + id + "/task/" + id + "/children", 1000)), ' ');
}

TEST_F(Campaign, KillsLoseNoLabelAndEndInTheUninterruptedHistory) {
  const char* asked = std::getenv("PROSPECT_KILLS");
  const int kills = asked != nullptr ? std::stoi(asked) : 6;
  pool = scratch.write("pool.csv",
                       output_of({"generate", "waveform", "--rows", "3000", "--labelled", "4"}));
  const Words fixed = {"--length-scale", "5", "--signal-variance", "9"};
  const auto recorded = [&] {
    Words rows;
    for (const Entry& entry : load_history(Document::read(scratch.path("k")))) {
      if (entry.state == Entry::State::kLabelled)
        rows.push_back(std::to_string(entry.query.rows[0]));
    }
    return rows;
  };
  Rng rng(7);
  Words before;
  for (int i = 0; i < kills; ++i) {
    const std::size_t calls = lines("k.log").size();
    Process process(launch("prospect", 3) + run("k", 2000, ":", fixed));
    // The log may yet grow by a call of the run before.
    await([&] { return lines("k.log").size() > calls && children_of(process.id()).size() == 3; });
    std::this_thread::sleep_for(std::chrono::microseconds(rng.below(100'000)));
    const Words ranks = children_of(process.id());
    ASSERT_EQ(ranks.size(), 3);
    // The launcher, the master and a worker are killed in turn.
    kill(i % 3 == 0 ? process.id() : std::stoi(ranks[i % 3 - 1]), SIGKILL);
    EXPECT_NE(process.wait().status, 0);
    await([&] { return std::ranges::none_of(ranks, is_alive); });

    const Words now = recorded();
    ASSERT_TRUE(now.size() >= before.size() &&
                std::equal(before.begin(), before.end(), now.begin()));
    const Words log = lines("k.log");
    for (const std::string& row : std::span(log).subspan(calls))
      EXPECT_THAT(before, testing::Not(testing::Contains(row)));
    before = now;
  }
  const int budget = static_cast<int>(before.size()) + 3;
  EXPECT_EQ(output_of(run("k", budget, ":", fixed), 2),
            output_of(run("whole", budget, ":", fixed)));
  EXPECT_LE(lines("k.log").size(), budget + kills);
  std::cout << budget << " labels, " << lines("k.log").size() << " calls, " << kills << " kills\n";
}

TEST_F(Campaign, AnAnswerThatCameWhileTheRunWasDeadIsNotBoughtAgain) {
  Process process(launch("prospect") +
                  run("c", 1, "until [ -e " + scratch.path("go") + " ]; do sleep 0.02; done"));
  await([&] { return lines("c.log").size() == 1; });
  process.kill(SIGSTOP);
  scratch.write("go", "");
  await([&] { return exists("c.calls/row-" + lines("c.log")[0] + "/status.txt"); });
  process.kill();
  process.wait();
  scratch.write("c", read_file(scratch.path("c.previous")));  // Even from the checkpoint before.
  EXPECT_EQ(output_of(run("c", 1)), output_of(run("whole", 1)));
  EXPECT_EQ(lines("c.log").size(), 1);
}

TEST_F(Campaign, AFlippedBitGivesNoWrongValueAndNoCrash) {
  output_of(run("c", 5));
  const std::string whole = read_file(scratch.path("c"));
  const Document expected = Document::read(scratch.path("c"));
  const auto bits = [&](const Document& document) {  // Compared as bytes, so that NaN equals NaN.
    Bytes all;
    for (const auto& [name, value] : document.values()) {
      std::ranges::copy(pack(name), std::back_inserter(all));
      std::visit(
          [&](const auto& one) {
            if constexpr (requires { one.columns; }) {
              std::ranges::copy(pack(std::array{one.rows, one.columns}), std::back_inserter(all));
              std::ranges::copy(pack(one.values), std::back_inserter(all));
            } else {
              std::ranges::copy(pack(one), std::back_inserter(all));
            }
          },
          value);
    }
    return all;
  };
  Rng rng(3);
  int refused = 0;
  for (int i = 0; i < 200; ++i) {
    std::string flipped = whole;
    char& byte = flipped[rng.below(std::ssize(whole))];
    byte = static_cast<char>(byte ^ (1 << rng.below(8)));
    try {
      EXPECT_EQ(bits(Document::read(scratch.write("flip" + std::to_string(i), flipped))),
                bits(expected));
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

TEST_F(Campaign, ADamagedCheckpointIsLeftAloneAndThePreviousOneHasEveryLabel) {
  output_of(run("c", 4));
  for (const std::string& damaged : {read_file(scratch.path("c")).substr(0, 5000), std::string()}) {
    scratch.write("c", damaged);
    EXPECT_THAT(error_of(run("c", 6)), says({"damaged", "c.previous"}));
    EXPECT_EQ(read_file(scratch.path("c")), damaged);
  }
  scratch.write("c", read_file(scratch.path("c.previous")));
  EXPECT_EQ(output_of(run("c", 6)), output_of(run("whole", 6)));
  EXPECT_EQ(lines("c.log").size(), 6);
}

TEST_F(Campaign, AnAnswerSurvivesACheckpointThatCannotBeWritten) {
  const std::string obstacle = scratch.path("c.partial");
  const Outcome outcome =
      run_prospect(run("c", 4, "[ $PROSPECT_STEP != 3 ] || mkdir -p " + obstacle + "/full"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, says({"cannot write", "the answer to call"}));
  std::filesystem::remove_all(obstacle);
  EXPECT_EQ(output_of(run("c", 4)), output_of(run("whole", 4)));
  EXPECT_EQ(lines("c.log").size(), 4);
}

/// The parameter is a format version, whose files are in a folder of tests/fixtures.
class EveryFormatVersion : public Campaign, public testing::WithParamInterface<Index> {};

INSTANTIATE_TEST_SUITE_P(Fixtures, EveryFormatVersion,
                         testing::Range<Index>(1, kFormatVersion + 1));

TEST_P(EveryFormatVersion, ItsFilesStillResume) {
  const std::string folder = "tests/fixtures/version-" + std::to_string(GetParam()) + '/';
  const auto copy = [&](const std::string& name) {
    return scratch.write(name, read_file(source(folder + name)));
  };
  const auto goes_on = [&](const Words& command, const std::string& name, const std::string& figure,
                           std::size_t lines) {
    EXPECT_EQ(Document::read(copy(name + ".h5")).get(layout::kFormatVersion), GetParam());
    const Words kept = column(read_file(copy(name + ".csv")), figure);
    const Words now =
        column(Process(launch("prospect") + command + Words{"--checkpoint", copy(name + ".h5")},
                       read_file(copy("pool.csv")))
                   .wait()
                   .out,
               figure);
    EXPECT_EQ(now.size(), lines);
    EXPECT_TRUE(!kept.empty() && kept.size() <= now.size() &&
                std::equal(kept.begin(), kept.end(), now.begin()))
        << name;
    EXPECT_THAT(output_of({"report", scratch.path(name + ".h5")}), says({"<svg"}));
  };
  const std::string two = "awk -F, 'NR == 2 { print ($2 < 0.5) }'";
  goes_on({"run", copy("pool.csv"), "--batch", "3", "--oracle", two, "--budget", "9"}, "run",
          "risk", 9);
  const Words fixed = {"--length-scale", "1", "--signal-variance", "5", "--budget", "6"};
  const Words three = {"--classes", "0,1,2", "--oracle",
                       "awk -F, 'NR == 2 { print ($2 < 0.5) + ($1 < 0) }'"};
  goes_on(Words{"run", copy("pool.csv")} + three + fixed, "classes", "risk", 6);
  goes_on(Words{"run", "--anywhere", "--bounds", copy("bounds.csv")} + three + fixed, "anywhere",
          "x2", 6);
  goes_on(Words{"compare", copy("pool.csv"), "--replay", "--utility-column", "x2"} + fixed,
          "compare", "risk", 6);
  goes_on(Words{"stream", copy("pool.csv"), "--rate", "0.3", "--oracle", two} + fixed, "stream",
          "query", 40);
  goes_on({"density", "run", "--model", "high-low", "--oracle", source("jobs/high_low_world.py"),
           "--budget", "6"},
          "density-run", "risk", 6);
  goes_on({"study", "ripley", "--runs", "2", "--queries", "3", "--pool-size", "20"}, "study",
          "mean_accuracy", 2);
  goes_on({"density", "study", "--model", "pie", "--runs", "2", "--queries", "2"}, "density-study",
          "mean_cost", 6);
  output_of({"bench", "--rows", "100", "--checkpoint", copy("scaling.h5")});
  EXPECT_EQ(occurrences(output_of({"report", scratch.path("scaling.h5")}), "<details"), 2);
}

}  // namespace
}  // namespace prospect::test
