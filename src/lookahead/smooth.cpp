#include "lookahead/smooth.hpp"

#include <cmath>
#include <numbers>

#include "numerics/normal.hpp"

namespace prospect {
namespace {

/// R = total x risk(positive / total): the risk that a target keeps under an answer of probability
/// `total`, and its derivatives.
struct OutcomeRisk {
  double value;
  double by_positive;
  double by_total;

  OutcomeRisk(const Criterion& criterion, double positive, double total) {
    const double p = total > 0 ? std::clamp(positive / total, 0.0, 1.0) : 0;
    const double risk = criterion.risk(p, 1 - p);
    value = total * risk;
    by_positive = criterion.slope(p);
    by_total = risk - p * by_positive;
  }
};

/// Returns the gradient in x of sum_j weights_j k(x, others_j), as dk = -slope d(r^2) / 2, or
/// -slope dr for the Laplace kernel. The view must have no map.
Vector gradient_of_sum(const Covariance& k, const Points<double>& x, const Points<double>& others,
                       const Vector& weights) {
  const Vector terms = weights.cwiseProduct(slope_tile(k, x, others).view().row(0).transpose());
  const auto there = others.scaled.view();
  const Vector here = x.scaled.view().col(0);
  const Vector scaled = std::holds_alternative<Laplace>(k.shape)
                            ? Vector(Matrix((there.colwise() - here).cwiseSign()) * terms)
                            : Vector(there * terms - terms.sum() * here);
  const Index d = k.view.features();
  Vector gradient = scaled.head(d).cwiseQuotient(k.view.length_scale);
  if (k.view.axes.rows() > 0) gradient += k.view.axes.transpose() * scaled.tail(k.view.axes.rows());
  return gradient;
}

}  // namespace

/// One component's moments at x, and the score's derivatives with respect to them.
struct SmoothScore::Evaluation {
  double weight;
  Event answer;  ///< The event that the label of x is positive.
  Points<double> x;
  Vector whitened{};  ///< W k.
  Gaussian f{};
  Sloped p{};
  double spread = 1;  ///< The standard deviation of f plus the answer's noise.
  Vector rho{};       ///< The correlation with each target.

  double by_mean = 0;
  double by_variance = 0;
  Vector by_rho{};
};

SmoothScore::SmoothScore(Lookahead problem, std::optional<About> about)
    : problem_(std::move(problem)), about_(about) {
  if (about_) return;
  const Mixture& model = *problem_.model;
  const RowSet& targets = problem_.targets;
  const Matrix moments = (*targets.moments)(*targets.rows, kAll);
  z_.resize(std::ssize(model), targets.size());
  for (Index i = 0; i < z_.rows(); ++i) {
    const Vector variances = moments.col(variance_of(i));
    targets_.push_back(
        make_panel(model[i].posterior, *targets.table, *targets.rows, variances, Form::kWhitened));
    const Event& event = model[i].posterior.prior.event;
    z_.row(i) = (moments.col(mean_of(i)).array() - event.threshold) /
                (event.noise_variance + variances.array()).sqrt();
  }
  probabilities_ = z_.unaryExpr(&normal_cdf);
  peaks_ = (-z_.array().square() / 2).exp();
}

double SmoothScore::information(std::vector<Evaluation>& evaluations) const {
  double p = 0;
  double not_p = 0;
  for (const Evaluation& one : evaluations) {
    p += one.weight * one.p.value;
    not_p += one.weight * normal_cdf(-one.answer.z(one.f));
  }
  const double slope = entropy_slope(p, not_p);
  double score = entropy_bits(p, not_p);
  for (Evaluation& one : evaluations) {
    const Sloped left = entropy_left(*about_, one.answer, one.f);
    score -= one.weight * left.value;
    one.by_mean = one.weight * (slope * one.p.by_mean - left.by_mean);
    one.by_variance = one.weight * (slope * one.p.by_variance - left.by_variance);
  }
  return score;
}

// Let q be the probability that the answer is positive, and J that the target is positive too:
//
//   J = sum w Phi2(z_t, z; rho),    gain = risk(p) - R(J, q) - R(p - J, 1 - q),
//   dPhi2 = Phi(u) dPhi(z) + N(z) N(u) / sqrt(1 - rho^2) drho,
//   u = (z_t - rho z) / sqrt(1 - rho^2).
double SmoothScore::gain(std::vector<Evaluation>& evaluations) const {
  using Array = Eigen::ArrayXd;
  const Criterion& criterion = problem_.criterion;
  const Index count = z_.cols();
  double q = 0;
  Array p = Array::Zero(count);
  // `joint` starts as J without the covariances D_i, and `bound` is the most that they can add,
  // by |asin rho| <= |rho| (1 + 0.571 rho^2).
  Array joint = p;
  Array bound = p;
  for (Index i = 0; i < z_.rows(); ++i) {
    const Evaluation& one = evaluations[i];
    q += one.weight * one.p.value;
    p += one.weight * probabilities_.row(i).transpose().array();
    joint += one.weight * one.p.value * probabilities_.row(i).transpose().array();
    const double peak = std::exp(-std::pow(one.answer.z(one.f), 2) / 2);
    bound += one.weight / (2 * std::numbers::pi) * peaks_.row(i).transpose().array().min(peak) *
             one.rho.array().abs() * (1 + 0.571 * one.rho.array().square());
  }

  double sum = 0;
  for (Index t = 0; t < count; ++t) {
    const double e = margin(criterion.costs, p[t], 1 - p[t]);
    const double between = joint[t] - p[t] * q;
    const bool flips = (between + bound[t] > std::abs(e) * (e < 0 ? q : 1 - q)) ||
                       (bound[t] - between > std::abs(e) * (e < 0 ? 1 - q : q));
    if (criterion.gains_only_by_flips() && !flips) continue;
    for (Index i = 0; i < z_.rows(); ++i) {
      const Evaluation& one = evaluations[i];
      joint[t] += one.weight * indicator_covariance(z_(i, t), one.answer.z(one.f), one.rho[t]);
    }
    const OutcomeRisk yes(criterion, joint[t], q);
    const OutcomeRisk no(criterion, p[t] - joint[t], 1 - q);
    if (yes.by_positive == no.by_positive) continue;  // The decision stands either way.
    sum += problem_.weight(t) * (criterion.risk(p[t], 1 - p[t]) - yes.value - no.value);

    const double by_joint = problem_.weight(t) * (no.by_positive - yes.by_positive);
    const double by_q = problem_.weight(t) * (no.by_total - yes.by_total);
    for (Index i = 0; i < z_.rows(); ++i) {
      Evaluation& one = evaluations[i];
      const double z = one.answer.z(one.f);
      const double root = std::sqrt(1 - one.rho[t] * one.rho[t]);
      const double u = (z_(i, t) - one.rho[t] * z) / root;
      const double by_p = one.weight * (by_q + by_joint * normal_cdf(u));
      one.by_mean += by_p * one.p.by_mean;
      one.by_variance += by_p * one.p.by_variance;
      one.by_rho[t] = one.weight * by_joint * normal_pdf(z) * normal_pdf(u) / root;
    }
  }
  return sum;
}

double SmoothScore::operator()(const Vector& x, Vector& gradient) const {
  const Mixture& model = *problem_.model;
  const Matrix row = x.transpose();
  std::vector<Evaluation> evaluations;
  for (Index i = 0; i < std::ssize(model); ++i) {
    const auto& [weight, posterior] = model[i];
    const Prior& prior = posterior.prior;
    Evaluation one{weight, prior.likelihood.positive,
                   to_points(prior.covariance, posterior.centre, row, Rows{0})};
    const Vector k = covariance_tile(prior.covariance, one.x, posterior.inputs).view().row(0);
    one.whitened = posterior.whitener.view().transpose() * k;
    one.f = {
        prior.mean + posterior.alpha.dot(k),
        std::max(prior.covariance.variances(row, Rows{0})[0] - one.whitened.squaredNorm(), 0.0)};
    one.p = probability(one.answer, one.f);
    one.spread = one.answer.spread(one.f.variance);
    if (!about_) {
      const Panel<double>& targets = targets_[i];
      one.rho = covariance_tile(prior.covariance, one.x, targets.inputs).view().row(0) -
                one.whitened.transpose() * targets.factors.view();
      one.rho.array() *= targets.terms.view().row(PanelTerm::kScale).array() / one.spread;
      one.by_rho.setZero(one.rho.size());
    }
    evaluations.push_back(std::move(one));
  }

  const double score = about_ ? information(evaluations) : gain(evaluations);

  for (Index i = 0; i < std::ssize(model); ++i) {
    const Posterior& posterior = model[i].posterior;
    const Evaluation& one = evaluations[i];
    const double by_variance =
        one.by_variance - one.by_rho.dot(one.rho) / (2 * one.answer.variance(one.f.variance));
    Vector by_whitened = -2 * by_variance * one.whitened;
    if (!about_) {
      const Panel<double>& targets = targets_[i];
      const Vector by_c =
          one.by_rho.cwiseProduct(targets.terms.view().row(PanelTerm::kScale).transpose()) /
          one.spread;
      by_whitened -= targets.factors.view() * by_c;
      gradient += gradient_of_sum(posterior.prior.covariance, one.x, targets.inputs, by_c);
    }
    gradient +=
        gradient_of_sum(posterior.prior.covariance, one.x, posterior.inputs,
                        one.by_mean * posterior.alpha + posterior.whitener.view() * by_whitened);
  }
  return score;
}

}  // namespace prospect
