// The probabilistic high-low game (Fredlund 2011, chapter 3). Class 0 is uniform on [0, alpha) and
// class 1 on [beta, 1], with a flat prior on 0 <= beta <= alpha <= 1. A query is uniform from lo
// to hi.
#include <cmath>
#include <numbers>

#include "base/option_values.hpp"
#include "density/high_low_sums.hpp"
#include "prospect/error.hpp"

namespace prospect::density {
namespace {

class HighLow : public Model {
 public:
  explicit HighLow(const Settings& settings)
      : share_(number_between("positive-weight", settings.at("positive-weight"), 0, 1)),
        widths_(finite_numbers("widths", settings.at("widths"))) {
    std::ranges::sort(widths_);
    if (widths_.empty() || widths_.front() < 0 || widths_.back() > 1)
      throw InputError("--widths must list numbers from 0 to 1, such as 0,0.1,0.25");
  }

  [[nodiscard]] Names names() const override { return {{"alpha", "beta"}, {"x"}, {"lo", "hi"}}; }

  void sample_prior(Draws& draws, std::span<double> theta) const override {
    theta[0] = std::sqrt(draws.uniform());
    theta[1] = theta[0] * draws.uniform();
  }

  [[nodiscard]] double log_prior(Values theta) const override {
    return 0 <= theta[1] && theta[1] <= theta[0] && theta[0] <= 1 && theta[0] > 0 && theta[1] < 1
               ? std::numbers::ln2
               : kLogZero;
  }

  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    if (y) return theta[1] <= x[0] && x[0] <= 1 ? std::log(share_ / (1 - theta[1])) : kLogZero;
    return 0 <= x[0] && x[0] < theta[0] ? std::log((1 - share_) / theta[0]) : kLogZero;
  }

  [[nodiscard]] double log_q(Values x, Values query) const override {
    return query[0] <= x[0] && x[0] <= query[1] ? 0 : kLogZero;
  }

  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    const auto [negative, positive] = masses(theta, query);
    return std::log(negative + positive);
  }

  bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const override {
    const auto [negative, positive] = masses(theta, query);
    const bool y = draws.uniform() * (negative + positive) < positive;
    x[0] = y ? std::lerp(std::max(query[0], theta[1]), query[1], draws.uniform())
             : std::lerp(query[0], std::min(query[1], theta[0]), draws.uniform());
    return y;
  }

  [[nodiscard]] Query passive() const override { return {0, 1}; }

  [[nodiscard]] std::vector<Query> candidates(Index resolution) const override {
    std::vector<Query> all;
    for (const double width : widths_) {
      const Index steps = width == 0 ? resolution : std::max(1L, std::lround((1 - width) * 40));
      for (Index i = 0; i <= steps && width < 1; ++i)
        all.push_back(interval_at(static_cast<double>(i) / static_cast<double>(steps), width));
    }
    all.push_back(passive());
    return all;
  }

  [[nodiscard]] std::string fault(Values query) const override {
    return 0 <= query[0] && query[0] <= query[1] && query[1] <= 1 ? ""
                                                                  : "it needs 0 <= lo <= hi <= 1";
  }

  [[nodiscard]] std::vector<double> point(Values query) const override {
    return query[0] == query[1] ? std::vector{query[0]} : std::vector<double>();
  }

  /// The cells on the diagonal are triangles, held at their centroids.
  [[nodiscard]] Nodes grid(Index resolution) const override {
    const double side = 1 / static_cast<double>(resolution);
    Nodes cells;
    for (Index i = 0; i < resolution; ++i) {
      for (Index j = 0; j <= i; ++j) {
        const double off = i == j ? 1.0 / 6 : 0;
        cells.points.insert(cells.points.end(), {(static_cast<double>(i) + 0.5 + off) * side,
                                                 (static_cast<double>(j) + 0.5 - off) * side});
        cells.weights.push_back(side * side * (i == j ? 0.5 : 1));
      }
    }
    return cells;
  }

  [[nodiscard]] Nodes split_cell(Values centre, Values x, Index resolution) const override {
    const auto n = static_cast<double>(resolution);
    const double left = std::floor(x[0] * n) / n;
    const double t = (x[0] - left) * n;  // The share of the cut step that lies below x.
    const auto cut = [&](double at) {
      return at > left && at < left + 1 / n && t > 1e-6 && t < 1 - 1e-6;
    };
    const double below = left + t / n / 2;
    const double above = left + (1 + t) / n / 2;
    if (cut(centre[0]) && cut(centre[1])) {
      const auto at = [&](double share) { return left + share / n; };
      return {{at(2 * t / 3), at(t / 3), above, below, at((2 + t) / 3), at((1 + 2 * t) / 3)},
              {t * t, 2 * t * (1 - t), (1 - t) * (1 - t)}};
    }
    if (cut(centre[0])) return {{below, centre[1], above, centre[1]}, {t, 1 - t}};
    if (cut(centre[1])) return {{centre[0], below, centre[0], above}, {t, 1 - t}};
    return {};
  }

  [[nodiscard]] Nodes quadrature(Values query, Index resolution) const override {
    return edge_nodes(query[0], query[1], resolution);
  }

  [[nodiscard]] Index search_dimensions() const override {
    return widths_.front() < widths_.back() ? 2 : 1;
  }

  [[nodiscard]] Query query_at(Values unit) const override {
    return interval_at(unit[0], std::lerp(widths_.front(), widths_.back(), unit.back()));
  }

  /// The free coordinates are the log odds of alpha, and of beta / alpha.
  [[nodiscard]] double unconstrain(std::span<double> theta) const override {
    const double alpha = std::min(theta[0], 1 - 1e-15);
    const double ratio = std::clamp(theta[1] / theta[0], 1e-15, 1 - 1e-15);
    theta[0] = std::log(alpha / (1 - alpha));
    theta[1] = std::log(ratio / (1 - ratio));
    return -std::log(alpha * alpha * (1 - alpha) * ratio * (1 - ratio));
  }

  void constrain(std::span<double> free) const override {
    free[0] = 1 / (1 + std::exp(-free[0]));
    free[1] = free[0] / (1 + std::exp(-free[1]));
  }

  [[nodiscard]] std::unique_ptr<Shortcut> shortcut(const Particles& cells, Values weights,
                                                   Index resolution, const Costs& costs,
                                                   Risk risk) const override {
    return corner_sums(share_, cells, weights, resolution, costs, risk);
  }

 private:
  /// Returns the probability mass of each class within the query.
  [[nodiscard]] std::array<double, 2> masses(Values theta, Values query) const {
    return {(1 - share_) * std::max(0.0, std::min(query[1], theta[0]) - query[0]) / theta[0],
            share_ * std::max(0.0, query[1] - std::max(query[0], theta[1])) / (1 - theta[1])};
  }

  /// Returns an interval of this width, which slides from the left end of [0, 1] to the right end
  /// as `position` goes from 0 to 1.
  static Query interval_at(double position, double width) {
    const auto tidy = [](double x) { return std::round(x * 1e9) / 1e9; };
    return {tidy(position * (1 - width)), tidy(position * (1 - width) + width)};
  }

  double share_;  ///< The prior probability of class 1.
  std::vector<double> widths_;
};

}  // namespace

ModelInfo high_low_model() {
  return {"high-low",
          "two uniform classes that overlap; ask for an interval or a point",
          [](const Settings& settings) { return std::make_unique<HighLow>(settings); },
          {{"positive-weight", "0.5", "the prior share of class 1"},
           {"widths", "0", "of the intervals to choose from, besides the whole; 0 is a point"}}};
}

}  // namespace prospect::density
