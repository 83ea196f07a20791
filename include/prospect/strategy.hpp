// The interface for a query strategy of your own. Once registered, the strategy can be named in
// Options::strategy, and on the command line of a program that calls run_program().
//
//   struct Likeliest : prospect::Strategy {
//     std::vector<double> score(const prospect::Situation& at) const override {
//       std::vector<double> scores;
//       for (const std::int64_t row : at.candidates) scores.push_back(at.p[row]);
//       return scores;
//     }
//   };
//   prospect::register_strategy(
//       {"likeliest", "the highest p", [](const auto&) { return std::make_unique<Likeliest>(); }});
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "prospect/options.hpp"
#include "prospect/settings.hpp"

namespace prospect {

struct Internals;

/// The input to Strategy::score(). Its spans are valid only during that call. Later versions may
/// add members.
struct Situation {
  /// The whole pool after scaling, row by row. In the other spaces, the rows are the labelled,
  /// pending and candidate queries. The row of a pair holds the features of both items.
  std::span<const double> features;
  std::int64_t feature_count = 0;

  std::span<const std::int64_t> labelled;    ///< The labelled rows, in the order of their labels.
  std::span<const int> labels;               ///< Their labels: 1 if positive, and otherwise 0.
  std::span<const std::int64_t> waiting;     ///< The pending rows, then the batch's earlier picks.
  std::span<const std::int64_t> candidates;  ///< The rows to score, in ascending order.

  // The classifier's marginals at every row of `features`: the probability of the positive class,
  // and the posterior moments of the latent function.
  std::span<const double> p;
  std::span<const double> latent_mean;
  std::span<const double> latent_variance;

  Costs costs;  ///< The misclassification costs of this classifier.
  /// The seed for this step. Use no other source of randomness, or runs will not be reproducible.
  std::uint64_t seed = 0;
  /// Only this many of the best scores will be used; the others may be given as -infinity.
  std::int64_t wanted = 1;

  /// This is always null. It remains so that programs which name it still compile.
  const Internals* internals = nullptr;
};

/// The base class of a user's strategy, which scores candidates under one binary classifier. It
/// cannot serve a problem that has Numbers.
///
/// With more than two classes, score() is called for each class against the rest, and the scores
/// are added. While queries are pending, it is called for each of one or more imagined sets of
/// answers, and the scores are averaged. Imagined answers show in the marginals, but not in
/// `labels`.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Returns a score for each of `situation.candidates`, none of them NaN. The highest is chosen,
  /// and ties go to the lowest row. The result must depend on the situation alone. Several threads
  /// may call this at once.
  [[nodiscard]] virtual std::vector<double> score(const Situation& situation) const = 0;
};

using StrategyParameter = Parameter;
using StrategySettings = Settings;

/// The description of a strategy, for register_strategy().
struct StrategyInfo {
  std::string name;
  std::string help;  ///< A one-line description, which --help prints.
  /// Makes the strategy, given a value for each parameter. It should throw InputError on a value
  /// that it cannot use.
  std::function<std::unique_ptr<Strategy>(const StrategySettings&)> make;
  std::vector<StrategyParameter> parameters{};
};

/// Makes a strategy available by its name. Call it on every rank, before any other use of prospect.
/// Throws InputError if the name is taken or contains a space, comma, colon or '=', or if `make` is
/// empty.
void register_strategy(StrategyInfo info);

}  // namespace prospect
