#include "gp/view.hpp"

#include <gtest/gtest.h>

#include "gp/tiles.hpp"
#include "numerics/normal.hpp"
#include "numerics/ranking.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

TEST(QuantileMap, GivesMidRanksAtItsKnotsALineBetweenAndAConstantBeyond) {
  const Matrix sample{{0, 7}, {0, 7}, {1, 8}, {1e9, 9}};
  Matrix rows{{0, 1}, {0.5, 2}, {1, 3}, {1e9, 4}, {-5, 5}, {1e99, 6}};
  Matrix scores = rows;
  QuantileMap(sample, {0}, QuantileMap::Level::kRank).apply(rows);
  const Vector shares{{0.25, 0.4375, 0.625, 0.875, 0.25, 0.875}};
  EXPECT_LT(largest_gap(rows.col(0), shares.array() - 0.5), 1e-15);
  EXPECT_EQ(rows.col(1), Vector::LinSpaced(6, 1, 6));

  QuantileMap(sample, {0}, QuantileMap::Level::kNormalScore).apply(scores);
  EXPECT_NEAR(normal_cdf(scores(2, 0)), 0.625, 1e-14);
}

TEST(QuantileMap, IsWithinOneKnotOfTheTrueRankInALargeSample) {
  const Matrix sample = normal_rows(3000, 1).array().exp().pow(3);
  Matrix ranks = sample;
  QuantileMap(sample, {0}, QuantileMap::Level::kRank).apply(ranks);
  for (Index row = 0; row < sample.rows(); row += 7) {
    const auto below = static_cast<double>((sample.array() < sample(row, 0)).count());
    EXPECT_NEAR(ranks(row, 0) + 0.5, below / 3000, 1.0 / 63);
  }
}

TEST(NeighbourMap, EqualsThreeMovesByBruteForce) {
  const Vector lengths{{1, 3, 0.5}};
  const Matrix all = normal_rows(200, 3);  // The first 70 are the landmarks.
  Matrix moved = all;
  for (int move = 0; move < 3; ++move) {
    const Matrix before = moved;
    for (Index row = 0; row < all.rows(); ++row) {
      const Matrix gaps = all.topRows(70).rowwise() - all.row(row);
      const Vector nearness = -(gaps * lengths.cwiseInverse().asDiagonal()).rowwise().norm();
      moved.row(row) =
          0.25 * before.row(row) + 0.75 * before(rank(span_of(nearness), 8), kAll).colwise().mean();
    }
  }
  on_every_instruction_set([&] {
    Matrix mapped = all;
    NeighbourMap(all.topRows(70), lengths).apply(mapped);
    EXPECT_LT(largest_gap(mapped, moved), 1e-14);
  });
}

TEST(FeatureView, TilesOfMappedItemsAndPairsEqualThePlainCovariance) {
  const Matrix items = normal_rows(67, 2);
  const FeatureView view{Vector{{0.3, 2}}, Matrix{{0.5, -1}}, ViewKind::kSmoothed,
                         share(QuantileMap(items, {0}, QuantileMap::Level::kNormalScore)),
                         share(NeighbourMap(items, Vector::Ones(2)))};
  for (const Shape& shape : {Shape(), Shape(Laplace())}) {
    for (const bool of_pairs : {false, true}) {
      const Covariance k{view, 3, 1, shape, of_pairs};
      const Matrix rows = normal_rows(33, k.width());
      const Matrix expected = plain_covariance(k, rows, rows);
      EXPECT_LT(largest_gap(k.variances(rows, consecutive(33)), expected.diagonal()), 1e-13);
      on_every_instruction_set([&] {
        const Points<double> points = to_points(k, rows.row(0), rows, consecutive(33));
        EXPECT_LT(largest_gap(covariance_tile(k, points, points).view(), expected), 1e-13);
      });
    }
  }
}

}  // namespace
}  // namespace prospect::test
