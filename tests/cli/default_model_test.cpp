// The default model as a user meets it: its options, what it says of itself, and its checkpoints.
#include <fmt/format.h>
#include "base/random.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class DefaultModel : public testing::Test {
 protected:
  Scratch scratch;

  std::string fixture(const std::string& name) {
    return scratch.write(name.substr(name.find('/') + 1),
                         read_file(source("tests/fixtures/" + name)));
  }

  /// Returns a table of three classes in which only the column `dose` matters.
  std::string doses() {
    Rng rng(2);
    std::string text = "noise,dose,other,label\n";
    for (int row = 0; row < 90; ++row) {
      text += fmt::format("{:.3f},{:.3f},{:.3f},{}\n", rng.normal(), row % 3 + 0.2 * rng.normal(),
                          rng.normal(), row % 3);
    }
    return scratch.write("doses.csv", text);
  }
};

// Each NAME-predicted.csv is what the version that made NAME.h5 predicted from it.
TEST_F(DefaultModel, AStoredModelPredictsAsItDidAndAnEarlierDefaultGoesOnWithANote) {
  for (const std::string version : {"version-1/", "version-2/"}) {
    for (const std::string name : {"learned-two", "learned-three"}) {
      SCOPED_TRACE(version + name);
      const Words table = {fixture("version-1/" + name + ".csv"), "--checkpoint",
                           fixture(version + name + ".h5")};
      EXPECT_THAT(
          numbers(output_of(Words{"predict"} + table), "p"),
          testing::Pointwise(testing::DoubleNear(1e-6),
                             numbers(read_file(fixture(version + name + "-predicted.csv")), "p")));
      const Outcome more = run_prospect(Words{"run", "--replay", "--budget", "33"} + table);
      EXPECT_EQ(column(more.out, "row").size(), 33);
      EXPECT_EQ(occurrences(more.err, "the new default"), version == "version-1/" ? 1 : 0);
    }
  }
}

TEST_F(DefaultModel, FitAndTheReportNameTheFeatureThatMatters) {
  const std::string pool = doses();
  const auto reliance = says({"It views the features", "depend most on", "dose"});
  output_of({"run", pool, "--replay", "--budget", "30", "--checkpoint", scratch.path("c")});
  EXPECT_THAT(output_of({"report", scratch.path("c")}), reliance);
  EXPECT_THAT(output_of({"fit", pool}), says({"# It views the features", "most on 'dose'"}));
}

TEST_F(DefaultModel, TheSharedModelGivesTheSameRunOnAnyRanksAndAfterAResume) {
  const Words run = {"run", doses(), "--replay", "--batch", "4", "--budget"};
  const std::string whole = output_of(run + Words{"28"});
  EXPECT_EQ(output_of(run + Words{"28", "--multiclass", "shared"}, 3), whole);
  output_of(run + Words{"22", "--checkpoint", scratch.path("c")});
  EXPECT_EQ(output_of(run + Words{"28", "--checkpoint", scratch.path("c")}), whole);
  EXPECT_NE(output_of(run + Words{"28", "--multiclass", "one-vs-rest"}), whole);
  EXPECT_THAT(error_of(run + Words{"28", "--multiclass", "shared", "--relevance"}),
              says({"--multiclass one-vs-rest"}));
}

TEST_F(DefaultModel, AStudyStartsFromTheFirstRowsOfEachFold) {
  const Words study = {"study", doses(), "--runs", "1", "--queries", "2", "--folds"};
  const auto first_accuracy = [&](const std::string& fold, const std::string& start) {
    output_of(study + Words{scratch.write("folds", fold), "--start", start, "--run-curves",
                            scratch.path("curves")});
    return numbers(read_file(scratch.path("curves")), "accuracy")[0];
  };
  EXPECT_GT(first_accuracy("0 1 2 3 4 5 6 7 8 9 12 15 18 21 24\n", "9"), 0.6);
  EXPECT_LT(first_accuracy("0 3 6 9 12 15 18 21 24 1 2 4 5 7 8\n", "9"),
            0.4);  // All are one class.
  EXPECT_THAT(error_of(study + Words{scratch.path("folds"), "--start", "15"}), says({"0 to 14"}));
  EXPECT_THAT(error_of(study + Words{scratch.path("folds"), "--start", "some"}),
              says({"both, none"}));
}

}  // namespace
}  // namespace prospect::test
