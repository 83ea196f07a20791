#include "gp/posterior.hpp"

#include <cmath>

#include "numerics/product.hpp"

namespace prospect {
namespace {

/// Sets every member that does not follow from the sites' values, and returns K.
Matrix prepare(Posterior& p, Prior prior, Labelled data, Sites sites) {
  p.prior = std::move(prior);
  p.data = std::move(data);
  p.sites = std::move(sites);
  const Index n = p.data.size();
  if (p.data.inputs.cols() == 0) p.data.inputs.resize(0, p.prior.covariance.width());
  p.sites.resize(n);
  p.centre = p.data.inputs.colwise().sum() / static_cast<double>(std::max<Index>(n, 1));
  p.inputs = to_points(p.prior.covariance, p.centre, p.data.inputs, consecutive(n));
  return covariance_tile(p.prior.covariance, p.inputs, p.inputs).view();
}

// The evidence is that of the prior times the sites, each scaled to the mass of its tilted cavity
// (m, v), in a form that allows tau = 0:
//
//   log Z = -log|B| / 2 + nu . mu / 2
//           + sum log Z_i + log(1 + tau v) / 2 + (tau m^2 - 2 nu m - nu^2 v) / (2 (1 + tau v)).
void complete(Posterior& p, const Matrix& k) {
  const auto& [tau, nu] = p.sites;
  const auto [w, half_log_det] = factorise(k, tau);
  p.whitener = to_padded(w.transpose());
  p.alpha = nu - w.transpose() * (w * (k * nu));

  const Vector mu = k * p.alpha;
  const PaddedMatrix<double> whitened = product(p.whitener, to_padded(k), Fill::kUpperTriangle);
  p.log_evidence = 0.5 * nu.dot(mu) - half_log_det;
  for (Index i = 0; i < p.data.size(); ++i) {
    const double variance = std::max(k(i, i) - whitened.view().col(i).squaredNorm(), 0.0);
    const auto [m, v] = cavity({mu[i], variance}, {tau[i], nu[i]});
    p.log_evidence += p.prior.likelihood.log_normaliser({m + p.prior.mean, v}, p.data.signs[i]) +
                      0.5 * std::log1p(tau[i] * v) +
                      0.5 * (tau[i] * m * m - 2 * nu[i] * m - nu[i] * nu[i] * v) / (1 + tau[i] * v);
  }
}

}  // namespace

bool Labelled::has_both_classes() const {
  return (signs.array() > 0).any() && (signs.array() < 0).any();
}

Labelled Labelled::subset(const Rows& rows) const { return {inputs(rows, kAll), signs(rows)}; }

void Labelled::append(const MatrixView& table, Index row, double sign) {
  const Index n = size();
  inputs.conservativeResize(n + 1, table.cols());
  signs.conservativeResize(n + 1);
  inputs.row(n) = table.row(row);
  signs[n] = sign;
}

Examples Examples::of(const MatrixView& table, const std::vector<Label>& labels) {
  Examples all{table(rows_of(labels), kAll), {}};
  for (const Label& label : labels) all.classes.push_back(label.value);
  return all;
}

Index Examples::distinct_classes() const { return std::ssize(without(united(classes, {}), {-1})); }

Examples Examples::subset(const Rows& rows) const {
  Examples some{inputs(rows, kAll), {}};
  for (const Index row : rows) some.classes.push_back(classes[row]);
  return some;
}

Labelled Examples::against_rest(Index positive) const {
  return {inputs, Vector::NullaryExpr(size(), [&](Index row) {
            return classes[row] < 0 ? 0.0 : classes[row] == positive ? 1.0 : -1.0;
          })};
}

Posterior fit(Prior prior, Labelled data, Sites start, const EpOptions& options) {
  Posterior p;
  const Matrix k = prepare(p, std::move(prior), std::move(data), std::move(start));
  p.summary = propagate(p.prior, k, p.data.signs, p.sites, options);
  complete(p, k);
  return p;
}

Posterior from_sites(Prior prior, Labelled data, Sites sites) {
  Posterior p;
  const Matrix k = prepare(p, std::move(prior), std::move(data), std::move(sites));
  complete(p, k);
  return p;
}

// With V = W k and B = W^T V at the new row, the new line of W is (-B, 1) sqrt(tau / (1 + tau v)),
// and the mean moves by a c(x, row), a being the slope of log Z in the row's own mean.
Posterior with_site(const Posterior& posterior, const MatrixView& table, Index row, double sign) {
  const Index n = posterior.data.size();
  const Projection at = project(posterior, table, {&row, 1});
  const Prior& prior = posterior.prior;
  const Gaussian f{at.mean[0], at.variance[0]};
  const auto [tau, nu] = match_site(prior, {f.mean - prior.mean, f.variance}, sign);
  Vector direction = Vector::Ones(n + 1);
  direction.head(n) =
      -make_panel(posterior, table, {&row, 1}, at.variance, Form::kSolved).factors.view();

  Posterior p = posterior;
  p.data.append(table, row, sign);
  if (n == 0) p.centre = table.row(row);
  p.inputs = to_points(p.prior.covariance, p.centre, p.data.inputs, consecutive(n + 1));
  p.sites.resize(n + 1);
  p.sites.tau[n] = tau;
  p.sites.nu[n] = nu;
  p.alpha.conservativeResizeLike(Vector::Zero(n + 1));
  p.alpha += prior.likelihood.slopes(f, sign).first * direction;
  p.whitener = PaddedMatrix<double>(n + 1, n + 1);
  p.whitener.view().topLeftCorner(n, n) = posterior.whitener.view();
  p.whitener.view().col(n) = std::sqrt(tau / (1 + tau * f.variance)) * direction;
  p.log_evidence += prior.likelihood.log_normaliser(f, sign);
  return p;
}

PaddedMatrix<double> cross_covariance(const Posterior& posterior, const MatrixView& table,
                                      std::span<const Index> rows) {
  return covariance_tile(posterior.prior.covariance, posterior.inputs,
                         to_points(posterior.prior.covariance, posterior.centre, table, rows));
}

Projection project(const Posterior& posterior, const PaddedMatrix<double>& k, Index known,
                   Vector variance) {
  const Index n = posterior.data.size();
  PaddedMatrix<double> whitened(n, k.cols());
  add_product(posterior.whitener, k, n, whitened, Fill::kUpperTriangle, known);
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
    factors = product(posterior.whitener, factors, Fill::kUpperTriangle);
  if (form == Form::kSolved)
    factors = product(to_padded(posterior.whitener.view().transpose()), factors);

  auto terms = panel.terms.view();
  terms.row(PanelTerm::kScale) =
      (posterior.prior.event_at(role).noise_variance + variance.array()).sqrt().inverse();
  for (Index i = 0; i < panel.inputs.scaled.rows(); ++i) {
    terms.row(PanelTerm::kHalfNorm) += 0.5 * panel.inputs.scaled.view().row(i).cwiseAbs2();
  }
  return panel;
}

PlainProjection::PlainProjection(const Posterior& posterior, Matrix x)
    : prior_(posterior.prior), x_(std::move(x)) {
  const Matrix k = plain_covariance(prior_.covariance, x_, posterior.data.inputs);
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
