// Class 1 is N(3, 1) and N(7, 1) in equal parts; class 0 is N(mu, 1), with a Gaussian prior on mu.
// A query is a Gaussian about 5 (Fredlund 2011, chapter 3).
#include <cmath>
#include <numbers>

#include "base/option_values.hpp"
#include "density/quadrature.hpp"
#include "density/setup.hpp"

namespace prospect::density {
namespace {

double log_gaussian(double x, double mean, double variance) {
  return -((x - mean) * (x - mean) / variance + std::log(2 * std::numbers::pi * variance)) / 2;
}

class ThreeGaussians : public Model {
 public:
  explicit ThreeGaussians(const Settings& settings)
      : share_(number_between("positive-weight", settings.at("positive-weight"), 0, 1)),
        mean_(number_between("prior-mean", settings.at("prior-mean"), -20, 30)),
        variance_(number_between("prior-variance", settings.at("prior-variance"), 1e-6, 100)) {}

  [[nodiscard]] Names names() const override { return {{"mu"}, {"x"}, {"sigma"}}; }

  void sample_prior(Draws& draws, std::span<double> theta) const override {
    theta[0] = mean_ + std::sqrt(variance_) * draws.normal();
  }

  [[nodiscard]] double log_prior(Values theta) const override {
    return log_gaussian(theta[0], mean_, variance_);
  }

  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    if (!y) return std::log(1 - share_) + log_gaussian(x[0], theta[0], 1);
    return std::log(share_ / 2) + log_sum(log_gaussian(x[0], kCentre - kOffset, 1),
                                          log_gaussian(x[0], kCentre + kOffset, 1));
  }

  void log_joints(Values x, bool y, const Particles& particles,
                  std::span<double> logs) const override {
    const double peak = log_joint(x, y, x);
    std::ranges::transform(particles.parameter(0), logs.begin(), [&](double mu) {
      return y ? peak : peak - (x[0] - mu) * (x[0] - mu) / 2;
    });
  }

  /// q has a peak of 1, so that sigma = infinity is no special case.
  [[nodiscard]] double log_q(Values x, Values query) const override {
    return -std::pow((x[0] - kCentre) / query[0], 2) / 2;
  }

  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    return log_sum(log_mass(1 - share_, theta[0], query[0]),
                   log_mass(share_, kCentre + kOffset, query[0]));
  }

  bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const override {
    const bool y = std::log(draws.uniform()) >
                   log_mass(1 - share_, theta[0], query[0]) - log_normaliser(theta, query);
    const double side = draws.uniform() < 0.5 ? -kOffset : kOffset;
    x[0] = kCentre + shrinkage(query[0]) * (y ? side : theta[0] - kCentre) +
           std::sqrt(shrinkage(query[0])) * draws.normal();
    return y;
  }

  [[nodiscard]] Query passive() const override { return {HUGE_VAL}; }

  [[nodiscard]] std::vector<Query> candidates(Index /*resolution*/) const override {
    std::vector<Query> all;
    for (int tenths = 0; tenths <= 50; tenths += tenths < 20 ? 1 : 5)
      all.push_back({tenths / 10.0});
    all.push_back(passive());
    return all;
  }

  [[nodiscard]] std::string fault(Values query) const override {
    return query[0] == 0 || query[0] >= 1e-6 ? ""
                                             : "sigma is 0 for a point, or from 1e-6 up to inf";
  }

  [[nodiscard]] std::vector<double> point(Values query) const override {
    return query[0] == 0 ? std::vector{kCentre} : std::vector<double>();
  }

  [[nodiscard]] Nodes grid(Index resolution) const override {
    return midpoints(mean_ - half_width(), mean_ + half_width(), resolution);
  }

  [[nodiscard]] bool grid_holds(Values mean, Values sd, Index resolution) const override {
    return midpoints_resolve(mean_, half_width(), resolution, mean[0], sd[0]);
  }

  [[nodiscard]] Nodes quadrature(Values query, Index resolution) const override {
    const double k = shrinkage(query[0]);
    const double half =
        k * std::max(kOffset, std::abs(mean_ - kCentre) + half_width() / 2) + 6 * std::sqrt(k);
    Nodes nodes = midpoints(kCentre - half, kCentre + half, 3 * resolution);
    for (std::size_t i = 0; i < nodes.points.size(); ++i)
      nodes.weights[i] *= std::exp(log_q({&nodes.points[i], 1}, query));
    return nodes;
  }

  [[nodiscard]] Index search_dimensions() const override { return 1; }
  [[nodiscard]] Query query_at(Values unit) const override {
    return {unit[0] < 1e-3 ? 0 : 1.5 * unit[0] / (1 - unit[0])};
  }

 private:
  static constexpr double kCentre = 5;
  static constexpr double kOffset = 2;

  /// Returns the half width of the grid over mu.
  [[nodiscard]] double half_width() const { return 6.5 * std::sqrt(variance_); }

  /// Returns k = sigma^2 / (1 + sigma^2). The query turns N(m, 1) into
  /// N(centre + k (m - centre), k).
  static double shrinkage(double sigma) { return 1 / (1 + 1 / (sigma * sigma)); }

  /// Returns the log of the integral of q(x) times weight x N(x; mean, 1).
  static double log_mass(double weight, double mean, double sigma) {
    return std::log(weight * std::sqrt(shrinkage(sigma))) -
           (mean - kCentre) * (mean - kCentre) / (1 + sigma * sigma) / 2;
  }

  double share_;     ///< The prior probability of class 1.
  double mean_;      ///< The prior mean of mu.
  double variance_;  ///< The prior variance of mu.
};

}  // namespace

ModelInfo three_gaussians_model() {
  return {"three-gaussians",
          "an unknown Gaussian between two known ones; ask with a Gaussian of width sigma",
          [](const Settings& settings) { return std::make_unique<ThreeGaussians>(settings); },
          {{"positive-weight", "0.5", "the prior share of class 1"},
           {"prior-mean", "5", "of the mean of class 0"},
           {"prior-variance", "2", "of that mean"}}};
}

}  // namespace prospect::density
