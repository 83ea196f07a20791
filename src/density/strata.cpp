// Sampling by stratum, as in an audit. Class y is N(mu_y, I) in d features, with Gaussian priors on
// both means. Only the first feature, a cheap score, can be selected on: a query is a range of it.
#include <fmt/format.h>

#include <numbers>

#include "base/option_values.hpp"
#include "density/quadrature.hpp"
#include "density/setup.hpp"
#include "numerics/exponential.hpp"
#include "numerics/normal.hpp"
#include "prospect/error.hpp"

namespace prospect::density {
namespace {

/// Returns log(Phi(b) - Phi(a)), from the nearer tail.
double log_between(double a, double b) {
  if (a > 0) return log_between(-b, -a);
  if (b > -30) return std::log(normal_cdf(b) - normal_cdf(a));
  return log_normal_cdf(b) +
         std::log(-std::expm1(a > -HUGE_VAL ? log_normal_cdf(a) - log_normal_cdf(b) : kLogZero));
}

/// Returns the quantile u of a standard normal within [a, b]. Where Phi underflows, the tail is
/// exponential.
double quantile_between(double a, double b, double u) {
  if (a > 0) return -quantile_between(-b, -a, 1 - u);
  if (b > -30) return normal_quantile(std::lerp(normal_cdf(a), normal_cdf(b), u));
  return b - std::log1p((1 - u) * std::expm1(b * (b - a))) / b;
}

class Strata : public Model {
 public:
  explicit Strata(const Settings& settings)
      : d_(whole_number("features", settings.at("features"), 1, 500)),
        share_(number_between("positive-weight", settings.at("positive-weight"), 0, 1)),
        shift_(number_between("shift", settings.at("shift"), -100, 100)),
        spreads_{std::sqrt(number_between("negative-variance", settings.at("negative-variance"),
                                          1e-6, 1e4)),
                 std::sqrt(number_between("positive-variance", settings.at("positive-variance"),
                                          1e-6, 1e4))},
        cuts_(finite_numbers("cuts", settings.at("cuts"))) {
    if (cuts_.empty() || cuts_.front() < -100 || cuts_.back() > 100 ||
        std::ranges::adjacent_find(cuts_, std::greater_equal()) != cuts_.end()) {
      throw InputError("--cuts must list ascending scores from -100 to 100, such as 0,1,2");
    }
  }

  [[nodiscard]] Names names() const override {
    Names all{{}, {}, {"lo", "hi"}};
    for (Index i = 0; i < 2 * d_; ++i)
      all.parameters.push_back(fmt::format("mu{}_{}", i / d_, i % d_ + 1));
    for (Index i = 1; i <= d_; ++i) all.inputs.push_back(d_ == 1 ? "x" : fmt::format("x{}", i));
    return all;
  }

  void sample_prior(Draws& draws, std::span<double> theta) const override {
    for (Index i = 2 * d_ - 1; i >= 0; --i)
      theta[i] = prior_mean(i) + spreads_[i / d_] * draws.normal();
  }

  [[nodiscard]] double log_prior(Values theta) const override {
    double sum =
        -static_cast<double>(d_) * std::log(2 * std::numbers::pi * spreads_[0] * spreads_[1]);
    for (Index i = 0; i < 2 * d_; ++i)
      sum -= std::pow((theta[i] - prior_mean(i)) / spreads_[i / d_], 2) / 2;
    return sum;
  }

  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    double squares = 0;
    for (Index i = 0; i < d_; ++i) squares += std::pow(x[i] - theta[first(y) + i], 2);
    return log_peak(y) - squares / 2;
  }

  void log_joints(Values x, bool y, const Particles& particles,
                  std::span<double> logs) const override {
    gaussian_logs(x, particles.parameter(first(y)).data(), log_peak(y), logs);
  }

  [[nodiscard]] double log_q(Values x, Values query) const override {
    return query[0] <= x[0] && x[0] <= query[1] ? 0 : kLogZero;
  }

  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    return log_sum(log_mass(false, theta, query), log_mass(true, theta, query));
  }

  bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const override {
    const bool y =
        std::log(draws.uniform()) < log_mass(true, theta, query) - log_normaliser(theta, query);
    const Values mu = theta.subspan(first(y), d_);
    const double score =
        mu[0] + quantile_between(query[0] - mu[0], query[1] - mu[0], draws.uniform());
    x[0] = std::clamp(score, query[0], query[1]);
    for (Index i = 1; i < d_; ++i) x[i] = mu[i] + draws.normal();
    return y;
  }

  [[nodiscard]] Query passive() const override { return {-HUGE_VAL, HUGE_VAL}; }

  [[nodiscard]] std::vector<Query> candidates(Index /*resolution*/) const override {
    std::vector<Query> all = {passive(), {-HUGE_VAL, cuts_[0]}};
    for (std::size_t i = 0; i < cuts_.size(); ++i)
      all.push_back({cuts_[i], i + 1 < cuts_.size() ? cuts_[i + 1] : HUGE_VAL});
    return all;
  }

  [[nodiscard]] std::string fault(Values query) const override {
    return query[1] - query[0] >= 1e-6 && query[0] < 1e3 && query[1] > -1e3
               ? ""
               : "it needs lo below hi, and scores within 1000 of 0 between them; -inf and inf are "
                 "allowed";
  }

  [[nodiscard]] Costs costs() const override { return {1, 10}; }

  [[nodiscard]] Nodes grid(Index resolution) const override {
    Nodes cells;
    const Nodes units = midpoints(-kHalfWidth, kHalfWidth, d_ == 1 ? resolution / 4 : 0);
    for (const double a : units.points) {
      for (const double b : units.points) {
        cells.points.insert(cells.points.end(), {a * spreads_[0], shift_ + b * spreads_[1]});
        cells.weights.push_back(units.weights[0] * units.weights[0] * spreads_[0] * spreads_[1]);
      }
    }
    return cells;
  }

  [[nodiscard]] bool grid_holds(Values mean, Values sd, Index resolution) const override {
    const auto holds = [&](Index i) {
      return midpoints_resolve(prior_mean(i), kHalfWidth * spreads_[i], resolution / 4, mean[i],
                               sd[i]);
    };
    return holds(0) && holds(1);
  }

  [[nodiscard]] Nodes quadrature(Values query, Index resolution) const override {
    if (d_ > 1) return {};
    const double margin = 5 * std::hypot(1, std::max(spreads_[0], spreads_[1]));
    return midpoints(std::max(query[0], std::min(query[1] - 4, std::min(shift_, 0.0) - margin)),
                     std::min(query[1], std::max(query[0] + 4, std::max(shift_, 0.0) + margin)),
                     2 * resolution);
  }

  [[nodiscard]] Index search_dimensions() const override { return 2; }

  /// Each end runs from the first cut to the last, and then off to infinity.
  [[nodiscard]] Query query_at(Values unit) const override {
    const double lo = unit[0] == 0 ? -HUGE_VAL : std::lerp(cuts_.front(), cuts_.back(), unit[0]);
    return {lo, unit[1] == 1 ? HUGE_VAL
                             : std::max(lo, cuts_.front()) + 0.1 + 2 * unit[1] / (1 - unit[1])};
  }

 private:
  /// The grid's half width, in prior standard deviations.
  static constexpr double kHalfWidth = 5.5;

  /// Returns the position in theta at which the mean of class y starts.
  [[nodiscard]] Index first(bool y) const { return y ? d_ : 0; }
  [[nodiscard]] double prior_mean(Index i) const { return i == d_ ? shift_ : 0; }
  [[nodiscard]] double log_peak(bool y) const {
    return log_shares_[y ? 1 : 0] - static_cast<double>(d_) * std::log(2 * std::numbers::pi) / 2;
  }

  /// Returns the log of the probability that an item is of class y and within the query.
  [[nodiscard]] double log_mass(bool y, Values theta, Values query) const {
    return log_shares_[y ? 1 : 0] +
           log_between(query[0] - theta[first(y)], query[1] - theta[first(y)]);
  }

  Index d_;
  double share_;                   ///< The prior probability of class 1.
  double shift_;                   ///< The prior mean of the score of class 1.
  std::array<double, 2> spreads_;  ///< The prior standard deviation of each class's mean.
  std::vector<double> cuts_;
  std::array<double, 2> log_shares_ = {std::log(1 - share_), std::log(share_)};
};

}  // namespace

ModelInfo strata_model() {
  return {"strata",
          "Gaussian classes; ask for a random item whose first feature is from lo to hi",
          [](const Settings& settings) { return std::make_unique<Strata>(settings); },
          {{"features", "4", "of an item, its score included"},
           {"positive-weight", "0.05", "the prior share of class 1"},
           {"shift", "1.5", "the prior mean of the score of class 1"},
           {"negative-variance", "0.25", "of the prior on the mean of class 0"},
           {"positive-variance", "1", "of the prior on the mean of class 1"},
           {"cuts", "-1,0,1,2,3", "the scores that divide the strata"}}};
}

}  // namespace prospect::density
