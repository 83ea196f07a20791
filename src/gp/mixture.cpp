#include "gp/mixture.hpp"

#include <cmath>

#include "core/normal.hpp"

namespace prospect {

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

void weights_from_logs(Mixture& model) {
  const double most = std::ranges::max_element(model, {}, &Component::weight)->weight;
  double total = 0;
  for (Component& component : model) total += component.weight = std::exp(component.weight - most);
  for (Component& component : model) component.weight /= total;
}

Mixture refit_with(const Mixture& model, const Matrix& table, Index row, double sign,
                   const EpOptions& options) {
  Mixture updated;
  for (const auto& [weight, posterior] : model) {
    const Prior& prior = posterior.prior;
    const Projection at = project(posterior, table, {&row, 1});
    const Site site = match_site({at.mean[0] - prior.mean, at.variance[0]}, sign, prior.mean);
    Labelled data = posterior.data;
    data.append(table, row, sign);
    Sites sites = posterior.sites;
    sites.resize(data.size());
    sites.tau.tail(1)[0] = site.tau;
    sites.nu.tail(1)[0] = site.nu;
    updated.push_back(
        {std::log(weight) + log_normal_cdf(sign * at.mean[0] / std::sqrt(1 + at.variance[0])),
         fit(prior, std::move(data), std::move(sites), options)});
  }
  weights_from_logs(updated);
  return updated;
}

}  // namespace prospect
