// The public functions, through the public headers alone.
#include "prospect/learn.hpp"

#include <cmath>

#include "support/files.hpp"

namespace prospect::test {
namespace {

const std::vector<double> kLine = {0, 1, 2, 3, 4, 5, 6, 7, 8};

TEST(Learn, AsksBetweenTheClassesAndPredictsSymmetrically) {
  const Pool pool{kLine, 1, {{0, false}, {8, true}}};
  const auto picks = suggest(pool);
  ASSERT_EQ(picks.size(), 1);
  EXPECT_EQ(picks[0].row, 4);
  const auto predictions = predict(pool);
  EXPECT_TRUE(predictions[6].positive);
  EXPECT_FALSE(predictions[2].positive);
  EXPECT_NEAR(predictions[2].p + predictions[6].p, 1, 1e-9);
}

TEST(Learn, RefusesBadPools) {
  EXPECT_THAT(refusal([] { suggest({kLine, 2}); }), says({"9 values", "whole rows"}));
  EXPECT_THAT(refusal([] { suggest({kLine, 3, {{3, true}}}); }), says({"row 3", "0 to 2"}));
  EXPECT_THAT(refusal([] { suggest({kLine, 9, {{0, true}}}); }), says({"every row"}));
  EXPECT_THAT(refusal([] {
                predict({std::vector{1.0, std::nan("")}, 2});
              }),
              says({"[0, 1] is nan"}));
}

TEST(Learn, LooksFarAfieldWhileAllLabelsAgree) {
  const std::vector<double> features = {0, 1, 2, 5, 5.1, 5.2, 5.3, 5.4, 9, -30, -31};
  const Pool pool{features, 1, {{0, false}, {1, false}, {2, false}}};
  Options options;
  options.batch = 2;
  EXPECT_EQ(suggest(pool, options)[0].row, 10);
  EXPECT_EQ(suggest(pool, options)[1].row, 8);
  options.model = {false, {1}, 9, {}};  // A fixed model keeps to its scores, and so to the cluster.
  EXPECT_NEAR(features[suggest(pool, options)[0].row], 5.2, 0.25);
}

}  // namespace
}  // namespace prospect::test
