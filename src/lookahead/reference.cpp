#include "lookahead/reference.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/normal.hpp"

namespace prospect {
namespace {

Matrix features_of(const RowSet& set) { return (*set.table)(*set.rows, kAll); }

Vector z_of(const PlainProjection& at, Role role) {
  const Event& event = at.prior().event_at(role);
  return at.mean().binaryExpr(at.variance(), [&](double mu, double v) { return event.z({mu, v}); });
}

struct ReferenceJob {
  static constexpr std::string_view kName = "scoring (reference)";

  Lookahead problem;
  std::vector<PlainProjection> targets{};  ///< The targets' moments under each component.

  void fields(auto& archive) { archive(problem); }
  [[nodiscard]] Index pairs() const { return problem.pairs(); }

  void prepare() {
    for (const Component& component : *problem.model) {
      targets.emplace_back(component.posterior, features_of(problem.targets));
    }
  }

  /// Returns P(x is positive and q has the label `sign`) for every target x, under component i.
  [[nodiscard]] Vector joint(Index i, const PlainProjection& candidate, Index row,
                             double sign) const {
    const Posterior& posterior = (*problem.model)[i].posterior;
    const Event& event = posterior.prior.event;
    const double answer_variance =
        posterior.prior.likelihood.positive.variance(candidate.variance()[0]);
    const double z_q = sign * z_of(candidate, Role::kCandidate)[0];
    const double p_label = normal_cdf(z_q);

    if (problem.criterion.update == Update::kRefit) {
      Labelled data = posterior.data;
      data.append(*problem.candidates.table, row, sign);
      const PlainProjection refitted(fit(posterior.prior, data), features_of(problem.targets));
      return p_label * z_of(refitted, Role::kTarget).unaryExpr(&normal_cdf);
    }

    const auto [ratio, shrink] = probit_slopes(z_q);
    const Vector c = targets[i].covariance(candidate, 0);
    Vector joint(c.size());
    for (Index x = 0; x < c.size(); ++x) {
      const double mu = targets[i].mean()[x];
      const double v = targets[i].variance()[x];
      if (problem.criterion.update == Update::kSite) {
        const double new_mu = mu + c[x] * sign * ratio / std::sqrt(answer_variance);
        const double new_v = v - c[x] * c[x] * shrink / answer_variance;
        joint[x] = p_label * normal_cdf(event.z({new_mu, new_v}));
      } else {
        const double z = event.z({mu, v});
        const double rho = c[x] / std::sqrt(event.variance(v) * answer_variance);
        joint[x] = p_label * normal_cdf(z) + indicator_covariance(z, z_q, sign * rho);
      }
    }
    return joint;
  }

  [[nodiscard]] double run(Index q) const {
    const Mixture& model = *problem.model;
    const Index row = (*problem.candidates.rows)[q];
    const auto risks = [&](const Vector& positive, double total) -> Vector {
      return positive.unaryExpr([&](double mass) {
        const double p = total > 0 ? std::clamp(mass / total, 0.0, 1.0) : 0;
        return total * problem.criterion.risk(p, 1 - p);
      });
    };

    Vector p = Vector::Zero(problem.targets.size());
    for (Index i = 0; i < std::ssize(model); ++i) {
      p += model[i].weight * z_of(targets[i], Role::kTarget).unaryExpr(&normal_cdf);
    }
    Vector gains = risks(p, 1);
    for (const double sign : {1.0, -1.0}) {
      Vector positive = Vector::Zero(p.size());
      double p_label = 0;
      for (Index i = 0; i < std::ssize(model); ++i) {
        const PlainProjection candidate(model[i].posterior, problem.candidates.table->row(row));
        positive += model[i].weight * joint(i, candidate, row, sign);
        p_label += model[i].weight * normal_cdf(sign * z_of(candidate, Role::kCandidate)[0]);
      }
      gains -= risks(positive, p_label);
    }
    const Index self = problem.targets.find(problem.candidates, {&row, 1})[0];
    double sum = 0;
    for (Index x = 0; x < gains.size(); ++x) sum += x == self ? 0 : problem.weight(x) * gains[x];
    return sum;
  }
};

}  // namespace

Vector reference_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  const auto gains = dispatcher.map(ReferenceJob{problem}, problem.candidates.size());
  return Eigen::Map<const Vector>(gains.data(), std::ssize(gains));
}

}  // namespace prospect
