#include <cmath>

#include "report/picture.hpp"
#include "support/program.hpp"

namespace prospect::test {
namespace {

TEST(Contour, ACircleIsOneClosedLine) {
  const auto lines = zero_contours(Matrix::NullaryExpr(
      21, 21, [](Index i, Index j) { return std::hypot(i - 10, j - 9) - 6.3; }));
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0].front(), lines[0].back());
  for (const auto& [i, j] : lines[0]) EXPECT_NEAR(std::hypot(i - 10, j - 9), 6.3, 0.03);
}

void expect_self_contained(const std::string& page) {
  for (const char* outside : {"<script", "<b>", "<img", "http", "href", "src=", "url(", "nan"}) {
    EXPECT_EQ(occurrences(page, outside), 0) << outside;
  }
}

TEST(Report, DrawsARunAndKeepsUsersTextAsText) {
  Scratch scratch;
  std::string table = "<b>x,\"y\"\"><img\",label\n";
  for (int i = 0; i < 49; ++i) {
    table +=
        std::to_string(i % 7) + ',' + std::to_string(i / 7) + (i % 7 > 3 ? ",<script>\n" : ",&b\n");
  }
  const std::string pool = scratch.write("<b>.csv", table);
  const Words run = {"run", pool, "--replay", "--checkpoint", scratch.path("r.h5"), "--budget"};
  output_of(run + Words{"5"});
  output_of(run + Words{"12"});
  const std::string page = output_of({"report", scratch.path("r.h5")});
  expect_self_contained(page);
  EXPECT_EQ(occurrences(page, "<figure>"), 2 + 1 + 12);  // Curves, calibration and steps.
  EXPECT_THAT(page, says({"&#60;script&#62;", "Query 12", "--cost-fn"}));

  const auto picture = Picture::load(Document::read(scratch.path("r.h5")));
  const Picture::Frame& last = picture->frames.back();
  EXPECT_EQ(last.labels, 11);
  ASSERT_FALSE(last.boundaries[Picture::kPresent].empty());
  for (const Point& at : last.boundaries[Picture::kPresent][0]) EXPECT_NEAR(at[0], 3.5, 1);
  const auto best =
      std::ranges::max_element(last.scores, {}, [](double s) { return std::isnan(s) ? -1 : s; });
  EXPECT_EQ(picture->points[best - last.scores.begin()], last.queries[0]);
}

TEST(Report, DrawsAStudyAndOwnsUpToHindsight) {
  Scratch scratch;
  const std::string summary =
      output_of({"study", "corner-block", "--strategies", "bald", "--runs", "3", "--queries", "4",
                 "--hyperparameters", "hindsight", "--tuning-rows", "60", "--checkpoint",
                 scratch.path("s.h5")});
  EXPECT_EQ(column(summary, "hyperparameters")[0], "hindsight");
  const std::string page = output_of({"report", scratch.path("s.h5")});
  expect_self_contained(page);
  EXPECT_EQ(occurrences(page, "<figure>"), 4);
  const double accuracy = std::round(1000 * numbers(summary, "final_accuracy")[0]) / 10;
  EXPECT_THAT(page,
              says({"Hindsight", "Bayes rule", "<td>" + std::to_string(accuracy).substr(0, 4)}));
}

}  // namespace
}  // namespace prospect::test
