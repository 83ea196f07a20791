// One of N slices is class 1, and M times as likely as each other (Fredlund 2011, appendix A). A
// query is uniform on the slices from lo to hi, both included, going round past the last.
#include <cmath>

#include "base/option_values.hpp"
#include "density/quadrature.hpp"
#include "density/setup.hpp"

namespace prospect::density {
namespace {

class Pie : public Model {
 public:
  explicit Pie(const Settings& settings)
      : slices_(whole_number("slices", settings.at("slices"), 2, 100)),
        ratio_(positive_number("ratio", settings.at("ratio"))) {}

  [[nodiscard]] Names names() const override { return {{"slice"}, {"x"}, {"lo", "hi"}}; }

  void sample_prior(Draws& draws, std::span<double> theta) const override {
    theta[0] = std::floor(draws.uniform() * count());
  }

  [[nodiscard]] double log_prior(Values theta) const override {
    return is_slice(theta[0]) ? -std::log(count()) : kLogZero;
  }

  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    if (!is_slice(x[0]) || y != (x[0] == theta[0])) return kLogZero;
    return std::log((y ? ratio_ : 1) / (ratio_ + count() - 1));
  }

  [[nodiscard]] double log_q(Values x, Values query) const override {
    return within(x[0], query) ? 0 : kLogZero;
  }

  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    return std::log((steps(query[0], query[1]) + (within(theta[0], query) ? ratio_ : 1)) /
                    (ratio_ + count() - 1));
  }

  bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const override {
    double u = draws.uniform() * std::exp(log_normaliser(theta, query)) * (ratio_ + count() - 1);
    for (x[0] = query[0]; (u -= x[0] == theta[0] ? ratio_ : 1) > 0 && x[0] != query[1];)
      x[0] = std::fmod(x[0] + 1, count());
    return x[0] == theta[0];
  }

  [[nodiscard]] Query passive() const override { return {0, count() - 1}; }

  [[nodiscard]] std::vector<Query> candidates(Index /*resolution*/) const override {
    std::vector<Query> all;
    for (Index more = 0; more < slices_ - 1; ++more) {
      for (Index lo = 0; lo < slices_; ++lo)
        all.push_back({static_cast<double>(lo), static_cast<double>((lo + more) % slices_)});
    }
    all.push_back(passive());
    return all;
  }

  [[nodiscard]] std::string fault(Values query) const override {
    return is_slice(query[0]) && is_slice(query[1])
               ? ""
               : "lo and hi are slices, from 0 to " + std::to_string(slices_ - 1);
  }

  [[nodiscard]] Nodes grid(Index /*resolution*/) const override {
    return midpoints(-0.5, count() - 0.5, slices_);
  }

  [[nodiscard]] Nodes quadrature(Values query, Index resolution) const override {
    Nodes nodes = grid(resolution);
    std::erase_if(nodes.points, [&](double x) { return !within(x, query); });
    nodes.weights.resize(nodes.points.size());
    nodes.discrete = true;
    return nodes;
  }

 private:
  [[nodiscard]] double count() const { return static_cast<double>(slices_); }
  [[nodiscard]] bool is_slice(double x) const {
    return x >= 0 && x < count() && x == std::floor(x);
  }
  /// Returns how many slices `to` lies after `from`, going round past the last.
  [[nodiscard]] double steps(double from, double to) const {
    return std::fmod(to - from + count(), count());
  }

  [[nodiscard]] bool within(double x, Values query) const {
    return is_slice(x) && steps(query[0], x) <= steps(query[0], query[1]);
  }

  Index slices_;
  double ratio_;
};

}  // namespace

ModelInfo pie_model() {
  return {"pie",
          "one unknown slice is class 1; ask for a draw from slices lo to hi",
          [](const Settings& settings) { return std::make_unique<Pie>(settings); },
          {{"slices", "8", "how many there are"},
           {"ratio", "3", "how many times as likely the slice of class 1 is"}}};
}

}  // namespace prospect::density
