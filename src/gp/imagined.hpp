// A mixture on a few hundred rows, under several histories of imagined labels.
//
// A site at row q, with the slopes a and -b of log Z, moves the mean by a c_q and the covariance by
// -b c_q c_q^T, where c_q is the covariance with q. Each history has its own a. All share the mean
// of their b's, and so one covariance, which is held as K - F^T F. F starts as W K(basis, rows) and
// gains a line for each label. With s rows, a label costs O(s (n + labels)) for all histories.
#pragma once

#include "gp/mixture.hpp"

namespace prospect {

class ImaginedMixture {
 public:
  /// `rows` holds scaled rows, and positions below refer to it. There is room for `labels` labels.
  ImaginedMixture(const Mixture& model, Matrix rows, Index histories, Index labels);

  /// Names the rows that the next calls of tell() are about. Naming a few dozen at once turns
  /// products with vectors into one with a matrix.
  void expect(const Rows& positions);

  /// Takes in the label of the next expected row: +1 or -1 for each history.
  void tell(const Vector& signs);

  /// Returns a history's weights. The posteriors hold nothing but their priors.
  [[nodiscard]] const Mixture& model(Index history) const { return models_[history]; }

  /// Returns a history's matrix of moments for some rows.
  [[nodiscard]] Matrix moments(Index history, const Rows& positions) const;

  /// Returns a component's correlations rho between some rows as candidates (down) and all rows as
  /// targets (across).
  [[nodiscard]] PaddedMatrix<double> correlations(Index component, const Rows& positions) const;

 private:
  /// The state of one component of the mixture.
  struct Part {
    Vector centre;
    Points<double> points;
    PaddedMatrix<double> factor;  ///< F, in its first `depth` lines.
    Index depth;
    Matrix means;  ///< The mean of f at each row, with a line for each history.
    Vector variance;
    PaddedMatrix<double> expected{};  ///< c_q for each expected row q.
  };

  /// Returns a component's present covariances between some rows (down) and all rows (across).
  [[nodiscard]] PaddedMatrix<double> covariances(Index component, const Rows& positions) const;

  Matrix rows_;
  std::vector<Mixture> models_;
  std::vector<Part> parts_;
  Rows expected_;
  Index told_ = 0;  ///< How many of the expected rows have their labels.
};

}  // namespace prospect
