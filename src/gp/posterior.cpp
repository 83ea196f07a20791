#include "gp/posterior.hpp"

#include <cmath>

#include "gp/sparse.hpp"
#include "numerics/product.hpp"

namespace prospect {
namespace {

/// Returns the posterior under these sites, which EP first refines if there are `options`.
Posterior condition_on(Prior prior, Labelled data, Sites sites, Index inducing,
                       const EpOptions* options) {
  Posterior p;
  p.prior = std::move(prior);
  p.data = std::move(data);
  p.sites = std::move(sites);
  const Index n = p.swept = p.data.size();
  const bool sparse = inducing > 0 && inducing < n;
  if (p.data.inputs.cols() == 0) p.data.inputs.resize(0, p.prior.covariance.width());
  p.sites.resize(n);
  p.set_basis(p.data.inputs, sparse ? inducing_rows(p.data.signs, inducing) : consecutive(n));
  if (sparse) {
    complete_sparse(p, options);
    return p;
  }

  const Matrix k = covariance_tile(p.prior.covariance, p.inputs, p.inputs).view();
  if (options != nullptr) p.summary = propagate(p.prior, k, p.data.signs, p.sites, *options);
  Factor factor = factorise(k, p.sites.tau);
  p.whitener = std::move(factor.whitener);
  const auto w = p.whitener.view();
  p.alpha = p.sites.nu - w * (w.transpose() * (k * p.sites.nu));
  const Vector explained =
      column_norms(transposed_product(p.whitener, to_padded(k), Fill::kUpperTriangle));
  p.log_evidence =
      log_evidence(p.prior, p.data.signs, Vector::Zero(n), p.sites,
                   {k * p.alpha, (k.diagonal() - explained).cwiseMax(0)}, factor.half_log_det);
  return p;
}

}  // namespace

void PosteriorCovariance::set_basis(const Matrix& labelled, Rows rows) {
  basis = std::move(rows);
  centre = labelled.colwise().sum() / static_cast<double>(std::max<Index>(labelled.rows(), 1));
  inputs = to_points(prior.covariance, centre, labelled, basis);
}

Posterior fit(Prior prior, Labelled data, Sites start, const EpOptions& options) {
  return condition_on(std::move(prior), std::move(data), std::move(start), options.inducing,
                      &options);
}

Posterior from_sites(Prior prior, Labelled data, Sites sites, Index inducing) {
  return condition_on(std::move(prior), std::move(data), std::move(sites), inducing, nullptr);
}

// With V = W k and B = W^T V at the new row, the new line of W is (-B, 1) sqrt(tau / (1 + tau v)),
// and the mean moves by a c(x, row), a being the slope of log Z in the row's own mean.
Posterior with_site(Posterior posterior, const MatrixView& table, Index row, double sign) {
  Posterior& p = posterior;
  const Prior& prior = p.prior;
  const Index n = std::ssize(p.basis);
  const Vector k = cross_covariance(p, table, {&row, 1}).view().col(0);
  const Vector whitened = p.whitener.view().transpose() * k;
  const Gaussian f{
      prior.mean + p.alpha.dot(k),
      std::max(prior.covariance.variances(table, {&row, 1})[0] - whitened.squaredNorm(), 0.0)};
  const auto [tau, nu] = match_site(prior, {f.mean - prior.mean, f.variance}, sign);
  Vector direction = Vector::Ones(n + 1);
  direction.head(n) = -p.whitener.view() * whitened;

  const Index label = p.data.size();
  p.data.append(table, row, sign);
  p.basis.push_back(label);
  if (n == 0) p.centre = table.row(row);
  p.inputs = to_points(prior.covariance, p.centre, p.data.inputs, p.basis);
  p.sites.resize(label + 1);
  p.sites.tau[label] = tau;
  p.sites.nu[label] = nu;
  p.alpha.conservativeResizeLike(Vector::Zero(n + 1));
  p.alpha += prior.likelihood.slopes(f, sign).first * direction;
  PaddedMatrix<double> whitener(n + 1, n + 1);
  whitener.view().topLeftCorner(n, n) = p.whitener.view();
  whitener.view().col(n) = std::sqrt(tau / (1 + tau * f.variance)) * direction;
  p.whitener = std::move(whitener);
  p.log_evidence += prior.likelihood.log_normaliser(f, sign);
  return posterior;
}

PaddedMatrix<double> cross_covariance(const PosteriorCovariance& posterior, const MatrixView& table,
                                      std::span<const Index> rows) {
  return covariance_tile(posterior.prior.covariance, posterior.inputs,
                         to_points(posterior.prior.covariance, posterior.centre, table, rows));
}

Projection project(const Posterior& posterior, const PaddedMatrix<double>& k, Index known,
                   Vector variance) {
  const Index n = std::ssize(posterior.basis);
  PaddedMatrix<double> whitened(n, k.cols());
  add_transposed_product(posterior.whitener, k, n, whitened, Fill::kUpperTriangle, known);
  Vector mean = Vector::Constant(k.cols(), posterior.prior.mean);
  for (Index i = 0; i < n; ++i) {
    mean += posterior.alpha[i] * k.view().row(i).transpose();
    if (i >= known) variance -= whitened.view().row(i).transpose().cwiseAbs2();
  }
  return {std::move(mean), variance.cwiseMax(0)};
}

Panel<double> make_panel(const Posterior& posterior, const MatrixView& table,
                         std::span<const Index> rows, const Vector& variance, Form form,
                         Role role) {
  Panel<double> panel{to_points(posterior.prior.covariance, posterior.centre, table, rows),
                      {},
                      {PanelTerm::kTerms, std::ssize(rows)}};
  PaddedMatrix<double>& factors = panel.factors;
  factors = covariance_tile(posterior.prior.covariance, posterior.inputs, panel.inputs);
  if (form != Form::kCovariance)
    factors = transposed_product(posterior.whitener, factors, Fill::kUpperTriangle);
  if (form == Form::kSolved) factors = multiply(posterior.whitener, factors, Fill::kUpperTriangle);

  auto terms = panel.terms.view();
  terms.row(PanelTerm::kScale) =
      (posterior.prior.event_at(role).noise_variance + variance.array()).sqrt().inverse();
  for (Index i = 0; i < panel.inputs.scaled.rows(); ++i) {
    terms.row(PanelTerm::kHalfNorm) += 0.5 * panel.inputs.scaled.view().row(i).cwiseAbs2();
  }
  const std::vector<std::int32_t>& starts = panel.inputs.starts;  // Only fingerprints have them.
  for (Index x = 0; x < terms.cols() && !starts.empty(); ++x)
    terms(PanelTerm::kHalfNorm, x) = 0.5 * (starts[x + 1] - starts[x]);
  return panel;
}

PlainProjection::PlainProjection(const Posterior& posterior, Matrix x)
    : prior_(posterior.prior), x_(std::move(x)) {
  const Matrix k =
      plain_covariance(prior_.covariance, x_, posterior.data.inputs(posterior.basis, kAll));
  whitened_ = k.lazyProduct(posterior.whitener.view());
  mean_ = (k * posterior.alpha).array() + prior_.mean;
  variance_ =
      (prior_.covariance.variances(x_, consecutive(x_.rows())) - whitened_.rowwise().squaredNorm())
          .cwiseMax(0);
}

Vector PlainProjection::covariance(const PlainProjection& other, Index q) const {
  return plain_covariance(prior_.covariance, x_, other.x_.row(q)) -
         whitened_ * other.whitened_.row(q).transpose();
}

}  // namespace prospect
