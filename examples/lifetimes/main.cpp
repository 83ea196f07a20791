// A query-density model of one's own. Parts fail after an exponential time x, at one rate if they
// are sound (y = 0) and at another if they are flawed (y = 1). An autopsy shows which. One cannot
// order a part that fails at a chosen time, but one can ask for any that failed within a window.
//
//   lifetimes density suggest --model lifetimes --flawed 0.1
#include <cmath>
#include <numbers>
#include <prospect/density.hpp>
#include <prospect/error.hpp>
#include <prospect/program.hpp>

namespace {

using prospect::density::Draws;
using prospect::density::Query;
using prospect::density::Values;

/// Theta holds the log of each class's rate. Their priors are N(0, 1) and N(1.5, 1).
class Lifetimes : public prospect::density::Model {
 public:
  explicit Lifetimes(const prospect::Settings& settings)
      : flawed_(std::strtod(settings.at("flawed").c_str(), nullptr)) {
    if (!(flawed_ > 0 && flawed_ < 1))
      throw prospect::InputError("--flawed must be a share between 0 and 1");
  }

  [[nodiscard]] Names names() const override {
    return {{"log_rate0", "log_rate1"}, {"x"}, {"lo", "hi"}};
  }

  void sample_prior(Draws& draws, std::span<double> theta) const override {
    theta[0] = draws.normal();
    theta[1] = 1.5 + draws.normal();
  }

  [[nodiscard]] double log_prior(Values theta) const override {
    return -(std::pow(theta[0], 2) + std::pow(theta[1] - 1.5, 2)) / 2 -
           std::log(2 * std::numbers::pi);
  }

  [[nodiscard]] double log_joint(Values x, bool y, Values theta) const override {
    return std::log(share(y) * rate(y, theta)) - rate(y, theta) * x[0];
  }

  [[nodiscard]] double log_q(Values x, Values query) const override {
    return query[0] <= x[0] && x[0] < query[1] ? 0 : -HUGE_VAL;
  }

  [[nodiscard]] double log_normaliser(Values theta, Values query) const override {
    return std::log(mass(false, theta, query) + mass(true, theta, query));
  }

  bool sample(Values theta, Values query, Draws& draws, std::span<double> x) const override {
    const bool y =
        draws.uniform() * std::exp(log_normaliser(theta, query)) < mass(true, theta, query);
    x[0] = query[0] -
           std::log1p(draws.uniform() * std::expm1(-rate(y, theta) * (query[1] - query[0]))) /
               rate(y, theta);
    return y;
  }

  [[nodiscard]] Query passive() const override { return {0, HUGE_VAL}; }

  [[nodiscard]] std::vector<Query> candidates(std::int64_t /*resolution*/) const override {
    return {passive(), {0, 0.1}, {0.1, 0.3}, {0.3, 1}, {1, HUGE_VAL}};
  }

  [[nodiscard]] std::string fault(Values query) const override {
    return 0 <= query[0] && query[0] < query[1] ? "" : "it needs 0 <= lo < hi";
  }

 private:
  [[nodiscard]] double share(bool y) const { return y ? flawed_ : 1 - flawed_; }
  static double rate(bool y, Values theta) { return std::exp(theta[y ? 1 : 0]); }

  /// Of one class within the window.
  [[nodiscard]] double mass(bool y, Values theta, Values query) const {
    return share(y) * (std::exp(-rate(y, theta) * query[0]) - std::exp(-rate(y, theta) * query[1]));
  }

  double flawed_;
};

}  // namespace

int main(int argc, char** argv) {
  prospect::density::register_model(
      {"lifetimes",
       "exponential failure times; ask for a window of them",
       [](const prospect::Settings& settings) { return std::make_unique<Lifetimes>(settings); },
       {{"flawed", "0.3", "the share of flawed parts"}}});
  return prospect::run_program(argc, argv);
}
