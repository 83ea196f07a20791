// A way of your own to choose queries. Once registered, it can be named in Options::strategy and on
// the command line of a program that calls run_program().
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

/// All that a strategy may know. It holds no label that was not bought. Later versions may add
/// members, and the views last only for the call.
struct Situation {
  std::span<const double> features;  ///< The whole pool after scaling, row by row.
  std::int64_t feature_count = 0;

  std::span<const std::int64_t> labelled;    ///< The labelled rows, in the order of their labels.
  std::span<const int> labels;               ///< Their labels: 1 if positive, and otherwise 0.
  std::span<const std::int64_t> waiting;     ///< Rows whose labels are asked for but not back.
  std::span<const std::int64_t> candidates;  ///< The rows to score, ascending.

  // The classifier's marginals, for every row of the pool.
  std::span<const double> p;
  std::span<const double> latent_mean;
  std::span<const double> latent_variance;

  Costs costs;
  std::uint64_t seed = 0;  ///< This step's seed. Draw from nothing else, or runs will not repeat.
  /// Only this many of the best scores will be used; the others may be given as -infinity.
  std::int64_t wanted = 1;

  const Internals* internals = nullptr;  ///< Always null. It is kept for programs that name it.
};

/// The interface to derive from. With more than two classes, score() is called for each class
/// against the rest. While labels are awaited, it is called for each of one or more imagined sets
/// of answers, which show in the marginals only. prospect combines the scores.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// Returns a score for each candidate, none of them NaN. The highest is chosen, and ties go to
  /// the lowest row. It must depend on the situation alone, and may be called from several threads
  /// at once.
  [[nodiscard]] virtual std::vector<double> score(const Situation& situation) const = 0;
};

using StrategyParameter = Parameter;
using StrategySettings = Settings;

/// What register_strategy() needs to know of a strategy.
struct StrategyInfo {
  std::string name;
  std::string help;  ///< One line, for --help.
  /// Makes the strategy, given a value for each parameter. It throws InputError on a setting that
  /// it cannot use.
  std::function<std::unique_ptr<Strategy>(const StrategySettings&)> make;
  std::vector<StrategyParameter> parameters{};
};

/// Makes a strategy available by its name. Call it before anything else of prospect's, on every
/// rank. Throws InputError if the name is taken or has a space, comma, colon or '=', or if `make`
/// is empty.
void register_strategy(StrategyInfo info);

}  // namespace prospect
