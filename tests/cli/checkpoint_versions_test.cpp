// Every kind of checkpoint keeps the reading rules and the default model that it was made with.
#include "model/hyperprior.hpp"
#include "store/checkpoint.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

class CheckpointVersions : public testing::Test {
 protected:
  Scratch scratch;
  std::string path = scratch.path("c.h5");
  Words study = {"study", "ripley", "--runs", "2", "--queries", "3", "--pool-size", "20"};
  Words density_study = {"density", "study", "--model", "pie", "--runs", "2", "--queries", "2"};
  Words density_run = {"density",  "run", "--model",  "high-low",
                       "--budget", "4",   "--oracle", source("jobs/high_low_world.py")};
  Words bench = {"bench", "--rows", "100"};

  [[nodiscard]] Words kept(const Words& command) const {
    return command + Words{"--checkpoint", path};
  }

  void start_from_release(const std::string& name) const {
    write_file(path, {read_file(source("tests/fixtures/version-1/" + name + ".h5"))});
  }

  [[nodiscard]] Index stored(const Field<Index>& field) const {
    return Document::read(path).get(field);
  }

  void overwrite(const Field<Index>& field, Index value) const {
    Document document = Document::read(path);
    document.set(field, value);
    document.write(path);
  }
};

TEST_F(CheckpointVersions, ANewFileGetsTheLatestAndOneOfALaterModelIsRefused) {
  const Words run = {
      "run", source("tests/fixtures/version-1/pool.csv"), "--budget", "1", "--oracle", "echo 1"};
  int number = 0;
  for (const Words& command : {run, study, density_run, density_study, bench}) {
    path = scratch.path(std::to_string(++number));
    SCOPED_TRACE(number);
    output_of(kept(command));
    output_of(kept(command));
    EXPECT_EQ(stored(layout::kFormatVersion), kFormatVersion);
    EXPECT_EQ(stored(layout::kReadingRules), kLatestReadingRules);
    EXPECT_EQ(stored(layout::kDefaultModelVersion), kDefaultModelVersion);

    overwrite(layout::kDefaultModelVersion, kDefaultModelVersion + 1);
    const std::string before = read_file(path);
    EXPECT_THAT(error_of(kept(command)), says({"later prospect", "default model"}));
    EXPECT_EQ(read_file(path), before);
  }
}

TEST_F(CheckpointVersions, AResumedFileOfTheReleaseIsSavedWithTheFirstOfEach) {
  for (const auto& [name, command] : std::map<std::string, Words>{{"study", study},
                                                                  {"density-study", density_study},
                                                                  {"density-run", density_run},
                                                                  {"scaling", bench}}) {
    SCOPED_TRACE(name);
    start_from_release(name);
    output_of(kept(command));
    EXPECT_EQ(stored(layout::kReadingRules), 1);
    EXPECT_EQ(stored(layout::kDefaultModelVersion), 1);
    EXPECT_EQ(stored(layout::kFormatVersion), name == "density-run" ? kFormatVersion : 1);
  }
}

TEST_F(CheckpointVersions, AMergedStudyHasThoseOfItsParts) {
  const std::string part = source("tests/fixtures/version-1/study.h5");
  output_of(kept({"merge", part}));
  EXPECT_EQ(stored(layout::kReadingRules), 1);
  EXPECT_EQ(column(output_of(kept(study)), "mean_accuracy"),
            column(read_file(source("tests/fixtures/version-1/study.csv")), "mean_accuracy"));

  overwrite(layout::kDefaultModelVersion, 2);
  EXPECT_THAT(error_of({"merge", part, path, "--checkpoint", scratch.path("all.h5")}),
              says({"differ in", "default model"}));
}

// Rules 1 accept a row with an empty cell too many, and later rules refuse it.
TEST_F(CheckpointVersions, TheDensityCommandsReadTheirFilesByTheCheckpointsRules) {
  const std::string clean = scratch.write("clean.csv", "lo,hi,x,y\n0,1,0.2,0\n0.5,1,0.7,1\n");
  const std::string wide = scratch.write("wide.csv", "lo,hi,x,y\n0,1,0.2,0\n0.5,1,0.7,1,\n");
  const Words high_low = {"density", "study", "--model",   "high-low",
                          "--runs",  "1",     "--queries", "1"};
  int number = 0;
  for (const Words& command :
       {density_run + Words{"--records"}, density_run + Words{"--candidates"},
        high_low + Words{"--candidates"}}) {
    path = scratch.path(std::to_string(++number));
    SCOPED_TRACE(number);
    const std::string expected = output_of(kept(command + Words{clean}));
    EXPECT_THAT(error_of(kept(command + Words{wide})), says({"5 cells"}));
    overwrite(layout::kReadingRules, 1);
    EXPECT_EQ(output_of(kept(command + Words{wide})), expected);
  }
}

}  // namespace
}  // namespace prospect::test
