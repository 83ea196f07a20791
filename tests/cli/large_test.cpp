// What large pools need: arrays, the race, and timings.
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

Words fixed_model() { return {"--length-scale", "4", "--signal-variance", "10"}; }

TEST(LargePools, EveryFormatOfAGeneratedTableGivesTheSamePicks) {
  const Scratch scratch;
  for (const char* name : {"t.csv", "t.npy", "t.h5"}) {
    output_of({"generate", "waveform", "--rows", "300", "--labelled", "20", "--output",
               scratch.path(name)});
  }
  const auto scores = [&](const Words& table) {
    const std::string picks =
        output_of(Words{"suggest", "--batch", "2", "--ignore", "x2", "--show", "x3"} + table);
    return column(picks, "row") + column(picks, "score") + column(picks, "x3");
  };
  const Words expected = scores({scratch.path("t.csv")});
  EXPECT_EQ(scores({scratch.path("t.h5")}), expected);
  EXPECT_EQ(scores({scratch.path("t.npy"), "--labels", scratch.path("t.labels.npy")}), expected);

  const auto predicted = [&](const char* pool, const char* at) {
    return column(output_of({"predict", scratch.path(pool), "--at", scratch.path(at)}), "p");
  };
  EXPECT_EQ(predicted("t.csv", "t.npy"), predicted("t.h5", "t.csv"));
  output_of({"bench", "--rows", "50", "--checkpoint", scratch.path("kept.h5")});
  EXPECT_THAT(error_of({"generate", "ripley", "--output", scratch.path("kept.h5")}),
              says({"would be lost"}));
  EXPECT_THAT(error_of({"suggest", scratch.path("t.csv"), "--labels", scratch.path("t.npy")}),
              says({"300 x 21 labels", "one for each row"}));
}

TEST(LargePools, ARacedBatchIsTheSameOnAnyRanksAndAutoSaysThatItRaces) {
  const Scratch scratch;
  const std::string pool = scratch.path("pool.h5");
  output_of({"generate", "waveform", "--rows", "70000", "--labelled", "20", "--output", pool});
  const Words suggest = Words{"suggest", pool, "--batch", "2"} + fixed_model();
  const Outcome alone = run_prospect(suggest);
  EXPECT_EQ(occurrences(alone.err, "race"), 1);
  EXPECT_EQ(numbers(alone.out, "row").size(), 2);
  EXPECT_EQ(output_of(suggest + Words{"--search", "race", "--threads", "1"}, 3), alone.out);
}

TEST(Bench, BooksEveryPhaseOnEveryRankAndCollectsTimingsForAReport) {
  const Scratch scratch;
  const std::string file = scratch.path("scaling.h5");
  const Words bench =
      Words{"bench", "--rows", "3000", "--threads", "1", "--checkpoint", file} + fixed_model();
  const std::string alone = output_of(bench);
  const std::string both = output_of(bench, 2);
  EXPECT_EQ(column(alone, "score")[0], column(both, "score")[0]);
  EXPECT_THAT(column(both, "phase"),
              testing::IsSupersetOf({"query", "fitting", "predicting", "bounding", "scoring"}));
  EXPECT_EQ(numbers(alone, "tasks")[0], numbers(both, "tasks")[0] + numbers(both, "tasks")[1]);
  EXPECT_EQ(numbers(alone, "bytes_sent")[0], 0);
  EXPECT_GT(numbers(both, "bytes_sent")[1], 3000 * 8);
  EXPECT_GT(numbers(both, "peak_bytes")[1], 1e6);
  EXPECT_EQ(numbers(output_of(bench + Words{"--weak", "rows"}, 2), "rows")[0], 6000);

  const std::string page = output_of({"report", file});
  EXPECT_EQ(occurrences(page, "<details"), 3);
  EXPECT_THAT(page, says({"Strong scaling", "bounding"}));
}

}  // namespace
}  // namespace prospect::test
