#include "gp/mixture.hpp"

#include <cmath>

#include "core/normal.hpp"

namespace prospect {
namespace {

/// Of f - mean at one row.
Gaussian centred_moments(const Posterior& posterior, const Matrix& table, Index row) {
  const Projection at = project(posterior, table, {&row, 1});
  return {at.mean[0] - posterior.prior.mean, at.variance[0]};
}

double z_of(const Gaussian& centred, const Prior& prior) {
  return (centred.mean + prior.mean) / std::sqrt(1 + centred.variance);
}

Sites extended(Sites sites, Site site) {
  const Index n = sites.tau.size();
  sites.resize(n + 1);
  sites.tau[n] = site.tau;
  sites.nu[n] = site.nu;
  return sites;
}

}  // namespace

Marginals::Marginals(Index components, Index rows)
    : p(Vector::Zero(rows)),
      not_p(p),
      mean(p),
      variance(p),
      means(components, rows),
      variances(components, rows) {}

void Marginals::place(Index first, const Marginals& part) {
  const Index count = part.p.size();
  p.segment(first, count) = part.p;
  not_p.segment(first, count) = part.not_p;
  mean.segment(first, count) = part.mean;
  variance.segment(first, count) = part.variance;
  means.middleCols(first, count) = part.means;
  variances.middleCols(first, count) = part.variances;
}

Marginals combine(const Mixture& model, Matrix means, Matrix variances) {
  Marginals all(0, means.cols());
  for (Index i = 0; i < means.rows(); ++i) all.mean += model[i].weight * means.row(i).transpose();
  for (Index i = 0; i < means.rows(); ++i) {
    const double weight = model[i].weight;
    for (Index x = 0; x < means.cols(); ++x) {
      const double z = means(i, x) / std::sqrt(1 + variances(i, x));
      const double tail = normal_cdf(-std::abs(z));
      const double away = means(i, x) - all.mean[x];
      all.p[x] += weight * (z < 0 ? tail : 1 - tail);
      all.not_p[x] += weight * (z < 0 ? 1 - tail : tail);
      all.variance[x] += weight * (variances(i, x) + away * away);
    }
  }
  all.means = std::move(means);
  all.variances = std::move(variances);
  return all;
}

Marginals marginals(const Mixture& model, const Matrix& table, std::span<const Index> rows) {
  Matrix means(model.size(), rows.size());
  Matrix variances(model.size(), rows.size());
  for (Index i = 0; i < means.rows(); ++i) {
    const Projection projection = project(model[i].posterior, table, rows);
    means.row(i) = projection.mean;
    variances.row(i) = projection.variance;
  }
  return combine(model, std::move(means), std::move(variances));
}

Mixture refit_with(const Mixture& model, const Matrix& table, Index row, double sign) {
  Mixture updated;
  Vector log_weights(model.size());
  for (const auto& [weight, posterior] : model) {
    const Gaussian at = centred_moments(posterior, table, row);
    Labelled data = posterior.data;
    data.append(table, row, sign);
    log_weights[std::ssize(updated)] =
        std::log(weight) + log_normal_cdf(sign * z_of(at, posterior.prior));
    const Site site = match_site(at, sign, posterior.prior.mean);
    updated.push_back({0, fit(posterior.prior, std::move(data), extended(posterior.sites, site))});
  }
  const Vector weights = (log_weights.array() - log_weights.maxCoeff()).exp();
  for (Index i = 0; i < weights.size(); ++i) updated[i].weight = weights[i] / weights.sum();
  return updated;
}

Mixture await_label(const Mixture& model, const Matrix& table, Index row) {
  Mixture updated;
  for (const auto& [weight, posterior] : model) {
    const Gaussian at = centred_moments(posterior, table, row);
    double tau = 0;
    for (const double sign : {1.0, -1.0}) {
      tau += normal_cdf(sign * z_of(at, posterior.prior)) *
             match_site(at, sign, posterior.prior.mean).tau;
    }
    Labelled data = posterior.data;
    data.append(table, row, 0);
    const Sites sites = extended(posterior.sites, {tau, tau * at.mean});
    updated.push_back({weight, from_sites(posterior.prior, std::move(data), sites)});
  }
  return updated;
}

}  // namespace prospect
