// The program against values from the GPML toolbox: see tests/reference/gpml/README.md.
#include "store/files.hpp"
#include "support/problems.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

/// Compares our column `ours` with GPML's `theirs`, in every case.
void compare(const Words& command, const std::string& ours, const std::string& theirs,
             double tolerance) {
  for (const std::string& folder : gpml_cases()) {
    SCOPED_TRACE(testing::Message() << folder << ' ' << theirs);
    Words words = command + Words{folder + "/pool.csv", "--scale", "none"};
    for (const char* key : {"length-scale", "signal-variance", "mean", "cost-fp", "cost-fn"}) {
      words = words + Words{std::string("--") + key, gpml_model(folder).at(key)};
    }
    const auto expected = parse_csv(read_file(folder + "/expected.csv"));
    const auto found = parse_csv(output_of(words));
    EXPECT_EQ(found.size(), std::ranges::count_if(expected, [&](const Record& row) {
                return !row.at(theirs).empty();
              }));
    for (const Record& row : found) {
      EXPECT_NEAR(std::stod(row.at(ours)), std::stod(expected[std::stoi(row.at("row"))].at(theirs)),
                  tolerance);
    }
  }
}

TEST(Gpml, Predictions) {
  for (const char* name : {"p", "latent_mean", "latent_variance"})
    compare({"predict"}, name, name, 1e-8);
}

TEST(Gpml, Bald) { compare({"suggest", "--all", "--strategy", "bald"}, "score", "bald", 1e-9); }

TEST(Gpml, RisksOfBothPathsAndAllUpdates) {
  for (const std::string update : {"joint", "site", "refit"}) {
    for (const char* search : {"exhaustive", "reference"}) {
      compare({"suggest", "--all", "--update", update, "--search", search}, "risk",
              "risk_" + update, 1e-9);
    }
  }
}

}  // namespace
}  // namespace prospect::test
