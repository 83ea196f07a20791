// The outcomes of one query and their probabilities: the matrix A of lookahead.hpp.
#pragma once

#include "density/cloud.hpp"
#include "numerics/padded_matrix.hpp"

namespace prospect::density {

/// A quadrature that holds less of the mass than this has missed where the inputs lie.
constexpr double kEnoughMass = 0.99;

/// What a query might answer, at some inputs x_k and both labels y, under each theta_i.
struct Channel {
  Nodes nodes;  ///< The inputs. Drawn ones are discrete, and have weights of 0 here.
  PaddedMatrix<double> masses;  ///< [2 k + y][i]: L(x_k, y | theta_i) times the weight of x_k.

  [[nodiscard]] Index size() const { return masses.rows() / 2; }

  /// Makes each column sum to 1, or leaves it at 0. That cancels any error in Z, and keeps
  /// every gain from being negative at any resolution.
  void normalise();
};

/// Returns the query's channel, which is not yet normalised. Its inputs are the query's point, or
/// the model's quadrature. Failing those, they are up to `count` inputs drawn from what the cloud
/// predicts for this query, half from each class so that a rare one is not missed. Every query is
/// drawn with the same quasi-random numbers, so their differences are smooth.
Channel make_channel(const Setup& setup, const Cloud& cloud, const Query& query, Index count,
                     std::uint64_t seed);

/// Returns p(x_k, y | theta_i) at [2 k + y][i], up to a factor for each k. `inputs` holds the x_k
/// one after another.
PaddedMatrix<double> joints_at(const Setup& setup, const Cloud& cloud, Values inputs);

}  // namespace prospect::density
