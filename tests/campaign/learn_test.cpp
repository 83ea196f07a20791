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

}  // namespace
}  // namespace prospect::test
