// The choices that decide a result. The defaults are meant to be left alone.
//
//   prospect::Options options;
//   options.costs.false_negative = 5;  // A miss is five times as bad as a false alarm.
//   options.strategy = "bald";
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace prospect {

/// What a wrong decision costs. Only the ratio affects which row is chosen.
struct Costs {
  double false_positive = 1;
  double false_negative = 1;

  /// Returns the probability at and above which "positive" is the cheaper decision.
  [[nodiscard]] double threshold() const {
    return false_positive / (false_positive + false_negative);
  }

  /// Throws InputError unless both costs lie between 1e-100 and 1e100.
  void validate() const;
};

/// The covariance function. kAuto is Tanimoto for fingerprints (128 or more features, all 0 or 1),
/// unless `length_scale` or `relevance` is set. Otherwise it is the squared exponential, and while
/// the lengths are learned, also kLaplace on the features' ranks. That is exp(-L1 distance).
enum class Kernel { kAuto, kSquaredExponential, kMatern32, kMatern52, kTanimoto, kLaplace };

/// The model of three or more classes. kShared has one covariance for all of them, and kOneVsRest a
/// classifier for each. kAuto is kShared, unless a hyperparameter or `relevance` is set, or the
/// strategy has a setting that only a classifier of two classes can follow.
enum class Multiclass { kAuto, kShared, kOneVsRest };

/// The Gaussian process prior. With `length_scale` and `signal_variance` both set, it is exactly
/// that process; whatever is left out is learned from the labels so far.
struct ModelOptions {
  bool standardise = true;  ///< Scale each feature to mean 0 and variance 1 first.
  /// One length for all features, or one for each, in scaled units.
  std::vector<double> length_scale{};
  /// The prior variance of the latent function.
  std::optional<double> signal_variance{};
  /// The prior mean of the latent function. The default is 0. Unless the process is fixed, an
  /// unknown constant is learned on top of it.
  std::optional<double> mean{};
  Kernel kernel = Kernel::kAuto;
  /// If positive, the scaled features give way to this many principal components.
  std::int64_t pca = 0;
  /// Learn which features matter at all, as a mixture over subsets of them.
  bool relevance = false;
  Multiclass multiclass = Multiclass::kAuto;
  /// The variance of the noise in a numeric answer. For such answers it, `signal_variance` and
  /// `mean` are in the answer's own units, and the process is fixed only if this is set too.
  std::optional<double> noise_variance{};

  /// Throws InputError naming the option, its value and the allowed range.
  void validate(std::int64_t feature_count) const;
};

/// What the answers are bought for: to lower the cost of wrong decisions, to lower the squared
/// error of a numeric answer, or to find as many positives as possible.
enum class GoalKind { kClassify, kRegress, kFind };

/// Everything that decides which rows are chosen.
struct Options {
  ModelOptions model{};
  Costs costs{};
  /// A registered name, then any parameters: "bald", "expected-cost:update=site".
  std::string strategy = "expected-cost";
  std::int64_t batch = 1;  ///< The number of queries that are chosen at a time.
  std::uint64_t seed = 0;
  GoalKind goal = GoalKind::kClassify;
  /// The class that kFind looks for. Of two classes the default is 1, and of more it must be given.
  std::optional<std::int64_t> positive_class{};
};

}  // namespace prospect
