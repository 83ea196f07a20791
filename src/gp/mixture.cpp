#include "gp/mixture.hpp"

#include <cmath>

#include "numerics/normal.hpp"

namespace prospect {

Marginals combine(const Mixture& model, Matrix moments) {
  const Vector zeros = Vector::Zero(moments.rows());
  Marginals all{zeros, zeros, zeros, zeros, freeze(std::move(moments))};
  for (Index x = 0; x < zeros.size(); ++x) {
    for (Index i = 0; i < std::ssize(model); ++i)
      all.mean[x] += model[i].weight * all.under(i, x).mean;
    for (Index i = 0; i < std::ssize(model); ++i) {
      const double weight = model[i].weight;
      const auto [mean, variance] = all.under(i, x);
      const double z = model[i].posterior.prior.event.z({mean, variance});
      const double tail = normal_cdf(-std::abs(z));
      const double away = mean - all.mean[x];
      all.p[x] += weight * (z < 0 ? tail : 1 - tail);
      all.not_p[x] += weight * (z < 0 ? 1 - tail : tail);
      all.variance[x] += weight * (variance + away * away);
    }
  }
  return all;
}

Marginals marginals(const Mixture& model, const MatrixView& table, std::span<const Index> rows,
                    const EarlierMoments& earlier) {
  Matrix moments(rows.size(), mean_of(std::ssize(model)));
  for (Index i = 0; i < std::ssize(model); ++i) {
    const Posterior& posterior = model[i].posterior;
    const Projection at = earlier.moments
                              ? project(posterior, cross_covariance(posterior, table, rows),
                                        earlier.labels, (*earlier.moments)(rows, variance_of(i)))
                              : project(posterior, table, rows);
    moments.col(mean_of(i)) = at.mean;
    moments.col(variance_of(i)) = at.variance;
  }
  return combine(model, std::move(moments));
}

Mixture of_items(Mixture model) {
  for (Component& component : model) component.posterior.prior.covariance.of_pairs = false;
  return model;
}

void weights_from_logs(Mixture& model) {
  const double most = std::ranges::max_element(model, {}, &Component::weight)->weight;
  double total = 0;
  for (Component& component : model) total += component.weight = std::exp(component.weight - most);
  for (Component& component : model) component.weight /= total;
}

Mixture with_site(Mixture model, const MatrixView& table, Index row, double sign) {
  for (auto& [weight, posterior] : model) {
    const double before = posterior.log_evidence;
    posterior = with_site(std::move(posterior), table, row, sign);
    weight = std::log(weight) + (posterior.log_evidence - before);
  }
  weights_from_logs(model);
  return model;
}

Mixture refit_with(const Mixture& model, const MatrixView& table, Index row, double sign) {
  Mixture updated = with_site(model, table, row, sign);
  for (auto& [weight, posterior] : updated) {
    if (posterior.inducing() > 0) continue;
    posterior =
        fit(std::move(posterior.prior), std::move(posterior.data), std::move(posterior.sites));
  }
  return updated;
}

}  // namespace prospect
