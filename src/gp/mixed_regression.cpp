#include "gp/mixed_regression.hpp"

#include "gp/evidence.hpp"
#include "gp/sparse.hpp"
#include "numerics/product.hpp"

namespace prospect {
namespace {

/// The variance of the extra noise through which a sign is read, in units of the signal's variance.
/// With none, a single sign that the values contradict would have no chance at all.
constexpr double kSignNoise = 1e-3;

/// Runs EP on the signs, given the values, and sets the sites and the whole evidence. `k` is the
/// prior covariance of the observations, with their noise.
void replace_signs(MixedRegression& fit, const Matrix& k, const Vector& all_signs) {
  Rows measured;
  Rows sign_only;
  for (Index row = 0; row < k.rows(); ++row)
    (std::isnan(fit.values[row]) ? sign_only : measured).push_back(row);

  const PaddedMatrix<double> w = inverse_factor(to_padded(k(measured, measured)));
  const Vector whitened = w.view() * Vector(fit.values(measured));
  const PaddedMatrix<double> v = multiply(w, to_padded(k(measured, sign_only)));
  const Vector mean = v.view().transpose() * whitened;
  const Matrix covariance = k(sign_only, sign_only) - transposed_product(v, v).view();

  const double signal = fit.prior.covariance.signal_variance;
  const Prior probit{{}, 0, {{fit.prior.event.threshold, kSignNoise * signal}}};
  double half_log_det = 0;
  const auto marginals = [&](const Sites& sites) {
    const Factor factor = factorise(covariance, sites.tau);
    half_log_det = factor.half_log_det;
    const PaddedMatrix<double> u =
        transposed_product(factor.whitener, to_padded(covariance), Fill::kUpperTriangle);
    const Vector centred_nu = sites.nu - sites.tau.cwiseProduct(mean);
    return Projection{
        mean + covariance * centred_nu - u.view().transpose() * (u.view() * centred_nu),
        (covariance.diagonal() - column_norms(u)).cwiseMax(0)};
  };
  const Vector signs = all_signs(sign_only);
  const Vector none = Vector::Zero(signs.size());
  Sites sites{none, none};
  propagate_in_parallel(probit, signs, none, sites, marginals,
                        {.max_sweeps = 60, .tolerance = 1e-4});

  const Projection at = marginals(sites);
  // The last term is what log_evidence() lacks where the prior's mean is not 0.
  fit.log_evidence = w.view().diagonal().array().log().sum() - whitened.squaredNorm() / 2 +
                     log_evidence(probit, signs, none, sites, at, half_log_det) +
                     mean.dot(sites.nu - sites.tau.cwiseProduct(at.mean)) / 2;
  const Vector variances = sites.tau.cwiseMax(1e-12 / signal).cwiseInverse();
  fit.extra_noise(sign_only) = variances;
  fit.values(sign_only) = sites.nu.cwiseProduct(variances);
}

/// Sets the whitener and the coefficients from the values and their extra noise. `k` is the prior
/// covariance of the rows, without any noise.
void factorise_observed(MixedRegression& fit, PaddedMatrix<double> k) {
  k.view().diagonal() += fit.extra_noise;
  static_cast<Regression&>(fit) = regress(PosteriorCovariance(fit), std::move(k), fit.values);
}

}  // namespace

MixedRegression regress_mixed(Prior prior, const Labelled& data, Vector values, Index inducing) {
  const Index n = data.size();
  const bool mixed = values.hasNaN();
  if (inducing > 0 && !mixed) {
    return {regress(std::move(prior), data.inputs, values, inducing_rows(data.signs, inducing)),
            values, Vector::Zero(n)};
  }
  MixedRegression fit{{}, std::move(values), Vector::Zero(n)};
  fit.prior = std::move(prior);
  fit.set_basis(data.inputs, consecutive(n));
  PaddedMatrix<double> k = covariance_tile(fit.prior.covariance, fit.inputs, fit.inputs);
  if (mixed)
    replace_signs(fit, k.view() + fit.noise_variance() * Matrix::Identity(n, n), data.signs);
  factorise_observed(fit, std::move(k));
  if (!mixed) {
    fit.log_evidence = fit.whitener.view().diagonal().array().log().sum() -
                       fit.values.dot(fit.coefficients.view().col(0)) / 2;
  }
  return fit;
}

MixedRegression with_pending(const MixedRegression& earlier, const Matrix& inputs) {
  const Index known = earlier.values.size();
  const Rows later = consecutive(inputs.rows() - known, known);
  MixedRegression fit{{}, Vector(inputs.rows()), Vector::Zero(inputs.rows())};
  fit.values.head(known) = earlier.values;
  fit.values.tail(inputs.rows() - known) =
      RegressionRows(earlier, inputs, later).means.view().row(0);
  fit.extra_noise.head(known) = earlier.extra_noise;
  if (std::ssize(earlier.basis) < known) {
    static_cast<Regression&>(fit) =
        regress(earlier.prior, inputs, fit.values, united(earlier.basis, later));
    return fit;
  }
  fit.prior = earlier.prior;
  fit.set_basis(inputs, consecutive(inputs.rows()));
  factorise_observed(fit, covariance_tile(fit.prior.covariance, fit.inputs, fit.inputs));
  return fit;
}

// With F = alpha alpha^T - C^-1 and C = K + the noise, the slope along K is tr(F K) / 2, and
// tr(F C) = alpha . values - n.
RegressionGradient evidence_gradient(const MixedRegression& fit) {
  const Covariance& k = fit.prior.covariance;
  const Vector alpha = fit.coefficients.view().col(0);
  const Matrix f = evidence_sensitivity(fit.whitener, alpha);
  const double of_noise =
      (f.diagonal().array() * (fit.noise_variance() + fit.extra_noise.array())).sum();
  return {k.has_lengths() ? length_gradient(k, fit.inputs, f) : Vector::Zero(k.view.features()),
          (alpha.dot(fit.values) - static_cast<double>(alpha.size()) - of_noise) / 2, f.trace() / 2,
          -alpha};
}

}  // namespace prospect
