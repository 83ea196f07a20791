// The views of the default model, and what each of them is for.
#include "model/views.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "model/features.hpp"
#include "model/reliance.hpp"
#include "numerics/normal.hpp"
#include "prospect/learner.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

std::vector<ViewKind> kinds_of(const Matrix& rows, const ProblemTraits& traits,
                               Kernel kernel = Kernel::kAuto) {
  std::vector<ViewKind> kinds;
  for (const WeightedView& one : default_views(rows, kernel, traits))
    kinds.push_back(one.view.kind);
  return kinds;
}

/// Labels the first rows by `truth`.
Learner labelled(const Matrix& rows, const Eigen::ArrayXi& truth, Index labels) {
  Problem problem{PoolSpace{lent(rows)}, truth.maxCoeff() + 1};
  for (Index row = 0; row < labels; ++row) problem.labels.push_back({row, truth[row]});
  return Learner(std::move(problem), {}, {.threads = 1});
}

double accuracy_of(const Learner& learner, const Eigen::ArrayXi& truth) {
  const Rows decisions = learner.predict().decisions;
  double right = 0;
  for (Index row = 0; row < truth.size(); ++row) right += decisions[row] == truth[row] ? 1 : 0;
  return right / static_cast<double>(truth.size());
}

TEST(Views, TheMedianDistanceEqualsBruteForce) {
  Matrix rows = normal_rows(41, 3);
  rows.row(5) = rows.row(6);  // Equal rows do not count.
  const FeatureView view{Vector{{1, 2, 4}}};
  std::vector<double> l1;
  std::vector<double> l2;
  for (Index a = 0; a < rows.rows(); ++a) {
    for (Index b = 0; b < a; ++b) {
      const Vector gap = (rows.row(a) - rows.row(b)).transpose().cwiseQuotient(view.length_scale);
      if (gap.isZero(0)) continue;
      l1.push_back(gap.lpNorm<1>());
      l2.push_back(gap.norm());
    }
  }
  std::ranges::sort(l1);
  std::ranges::sort(l2);
  EXPECT_NEAR(median_distance(rows, view), l2[l2.size() / 2], 1e-12);
  EXPECT_NEAR(median_distance(rows, view, Laplace()), l1[l1.size() / 2], 1e-12);
  EXPECT_EQ(median_distance(Matrix::Constant(9, 3, 0.1), view), 1);
}

TEST(Views, EachIsOfferedOnlyWhereItCanServe) {
  using enum ViewKind;
  using testing::Contains;
  using testing::Not;
  const Matrix rows = normal_rows(120, 9);
  const Vector alike = Vector::LinSpaced(9, 1, 2);
  EXPECT_THAT(kinds_of(rows, {alike}),
              testing::ElementsAre(kStandardised, kPrincipal, kWhitened, kAsGiven, kRanks));
  EXPECT_THAT(kinds_of(rows, {alike.array().pow(20)}), Not(Contains(kAsGiven)));
  EXPECT_THAT(kinds_of(rows, {.units = alike, .multiclass = true}), Contains(kSmoothed));
  EXPECT_THAT(kinds_of(rows, {}, Kernel::kMatern32), Not(Contains(kRanks)));
  for (const WeightedView& one : default_views(rows.array().exp().exp().matrix(), Kernel::kAuto,
                                               {.differentiable = true, .multiclass = true}))
    EXPECT_FALSE(one.view.has_map());
}

TEST(Views, AnOutlierOrAHeavyTailCostsUnderTwoPoints) {
  const Matrix clean = normal_rows(600, 4);
  const Eigen::ArrayXi truth = (clean.col(0).array() + 0.5 * clean.col(1).array() > 0).cast<int>();
  const double expected = accuracy_of(labelled(clean, truth, 80), truth);
  EXPECT_GT(expected, 0.94);

  std::vector<Matrix> spoilt(4, clean);
  spoilt[0](3, 0) = spoilt[1](300, 0) = -9999;  // In a labelled row, and in an unlabelled one.
  spoilt[2].col(0) = (3 * clean.col(0)).array().exp();
  spoilt[3].col(0) = (std::numbers::pi * (clean.col(0).unaryExpr(&normal_cdf).array() - 0.5)).tan();
  for (const Matrix& rows : spoilt)
    EXPECT_GT(accuracy_of(labelled(rows, truth, 80), truth), expected - 0.02);
}

TEST(Views, TheFewFeaturesThatMatterAreFoundAndNamed) {
  const Matrix rows = normal_rows(400, 12);
  std::vector<std::string> names;
  for (Index i = 0; i < rows.cols(); ++i) names.push_back("x" + std::to_string(i));
  const Eigen::ArrayXi two = (rows.col(7).array() > 0.3).cast<int>();
  for (const Eigen::ArrayXi& truth :
       {two, (two + (rows.col(7).array() > -0.5).cast<int>()).eval()}) {
    const Learner learner = labelled(rows, truth, 70);
    EXPECT_GT(accuracy_of(learner, truth), 0.93);
    const std::vector<std::string> words = describe_reliance(learner.model().fitted(), names);
    EXPECT_THAT(words[0], says({"views the features", "%"}));
    EXPECT_THAT(words[1], says({"depend most on 'x7'"}));
  }
}

}  // namespace
}  // namespace prospect::test
