#include "gp/sparse.hpp"

#include <map>
#include <stdexcept>

#include "base/random.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/product.hpp"

namespace prospect {
namespace {

/// The posterior of w, whose precision is A = I + V diag(tau) V^T = M M^T.
class WeightPosterior {
 public:
  WeightPosterior(const PosteriorCovariance& p, const Matrix& inputs) {
    // Inducing rows may repeat. The jitter treats them as seen through a little noise.
    constexpr double kJitter = 1e-5;
    const Covariance& k = p.prior.covariance;
    PaddedMatrix<double> inducing = covariance_tile(k, p.inputs, p.inputs);
    inducing.view().diagonal().array() += kJitter * k.largest_variance();
    prior_whitener_ = to_padded(inverse_factor(std::move(inducing)).view().transpose());

    const Rows all = consecutive(inputs.rows());
    residual_ = k.variances(inputs, all);
    for (Index first = 0; first < inputs.rows(); first += kBlockRows) {
      const auto rows = std::span(all).subspan(first, std::min(kBlockRows, inputs.rows() - first));
      blocks_.push_back(transposed_product(prior_whitener_, cross_covariance(p, inputs, rows),
                                           Fill::kUpperTriangle));
      residual_.segment(first, std::ssize(rows)) -= column_norms(blocks_.back());
    }
    residual_ = residual_.cwiseMax(0);
  }

  /// Returns the variance of each e_i.
  [[nodiscard]] const Vector& residual() const { return residual_; }
  [[nodiscard]] double half_log_det() const {
    return -inverse_.view().diagonal().array().log().sum();
  }

  /// Takes in the precisions of the sites, in O(n m^2).
  void set_precisions(const Vector& tau) {
    const Index m = prior_whitener_.rows();
    PaddedMatrix<double> precision = to_padded(Matrix::Identity(m, m));
    for (Index i = 0; i < std::ssize(blocks_); ++i) {
      const auto v = blocks_[i].view();
      const Vector root = tau.segment(i * kBlockRows, v.cols()).cwiseSqrt();
      const PaddedMatrix<double> scaled = to_padded(root.asDiagonal() * v.transpose());
      add_transposed_product(scaled, scaled, scaled.rows(), precision, Fill::kSymmetric);
    }
    inverse_ = inverse_factor(std::move(precision));
  }

  /// Takes in the shifts nu of the sites. set_precisions() must have been called first.
  void set_shifts(const Vector& nu) {
    Vector shift = Vector::Zero(prior_whitener_.rows());
    for (Index i = 0; i < std::ssize(blocks_); ++i)
      shift += blocks_[i].view() * nu.segment(i * kBlockRows, blocks_[i].cols());
    mean_ = inverse_.view().transpose() * (inverse_.view() * shift);
  }

  /// Takes these sites in, and returns the moments of each v_i . w.
  Projection condition(const Sites& sites) {
    set_precisions(sites.tau);
    set_shifts(sites.nu);
    const PaddedMatrix<double> whitener = to_padded(inverse_.view().transpose());
    Projection at{Vector(residual_.size()), Vector(residual_.size())};
    for (Index i = 0; i < std::ssize(blocks_); ++i) {
      const PaddedMatrix<double>& v = blocks_[i];
      at.mean.segment(i * kBlockRows, v.cols()) = v.view().transpose() * mean_;
      at.variance.segment(i * kBlockRows, v.cols()) =
          column_norms(transposed_product(whitener, v, Fill::kUpperTriangle));
    }
    return at;
  }

  [[nodiscard]] Vector alpha() const { return prior_whitener_.view() * mean_; }

  /// Returns W^T for W = R L^-1, where R^T R = I - A^-1. For W to be lower triangular R must be so,
  /// which makes it a Cholesky factor with the rows and the columns in reverse order.
  [[nodiscard]] PaddedMatrix<double> whitener() const {
    constexpr double kJitter = 1e-10;  // Some directions of w may have no label.
    Matrix explained = -transposed_product(inverse_, inverse_).view().reverse();
    explained.diagonal().array() += 1 + kJitter;
    if (!cholesky_in_place(explained))
      throw std::runtime_error("the sparse posterior could not be factorised");
    const Matrix factor = explained.triangularView<Eigen::Lower>();
    return multiply(prior_whitener_, to_padded(factor.reverse()));
  }

 private:
  static constexpr Index kBlockRows = 256;

  PaddedMatrix<double> prior_whitener_;       ///< L^-T.
  std::vector<PaddedMatrix<double>> blocks_;  ///< V, kBlockRows columns at a time.
  Vector residual_;
  PaddedMatrix<double> inverse_;  ///< M^-1.
  Vector mean_;
};

}  // namespace

Rows inducing_rows(const Vector& classes, Index count) {
  // Each row draws a place in its class's queue, and the queues are served in turn.
  Rows order = Rng(stream_seed(0, "inducing rows")).sample(classes.size(), classes.size());
  Rows turn(classes.size());
  std::map<double, Index> queued;
  for (const Index row : order) turn[row] = queued[classes[row]]++;
  std::ranges::stable_sort(order, {}, [&](Index row) { return turn[row]; });
  order.resize(count);
  return united(std::move(order), {});
}

void complete_sparse(Posterior& posterior, const EpOptions* options) {
  WeightPosterior weights(posterior, posterior.data.inputs);
  if (options != nullptr) {
    posterior.summary = propagate_in_parallel(
        posterior.prior, posterior.data.signs, weights.residual(), posterior.sites,
        [&](const Sites& sites) { return weights.condition(sites); }, *options);
  }
  const Projection at = weights.condition(posterior.sites);
  posterior.alpha = weights.alpha();
  posterior.whitener = weights.whitener();
  posterior.log_evidence = log_evidence(posterior.prior, posterior.data.signs, weights.residual(),
                                        posterior.sites, at, weights.half_log_det());
}

void complete_sparse(Regression& regression, const Matrix& inputs, const Matrix& values) {
  WeightPosterior weights(regression, inputs);
  const Vector tau = (weights.residual().array() + regression.noise_variance()).inverse();
  weights.set_precisions(tau);
  regression.whitener = weights.whitener();
  regression.coefficients = {std::ssize(regression.basis), values.cols()};
  for (Index output = 0; output < values.cols(); ++output) {
    weights.set_shifts(tau.cwiseProduct(values.col(output)));
    regression.coefficients.view().col(output) = weights.alpha();
  }
}

}  // namespace prospect
