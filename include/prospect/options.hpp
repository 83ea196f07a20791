// The options that affect a Learner's results. The defaults should suit most problems.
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

/// The misclassification costs of a problem with two classes. Only their ratio affects which row is
/// chosen.
struct Costs {
  double false_positive = 1;  ///< The cost of calling a negative row positive.
  double false_negative = 1;  ///< The cost of calling a positive row negative.

  /// Returns the probability at and above which "positive" is the cheaper decision.
  [[nodiscard]] double threshold() const {
    return false_positive / (false_positive + false_negative);
  }

  /// Throws InputError unless both costs lie between 1e-100 and 1e100.
  void validate() const;
};

/// The covariance function. kLaplace is exp(-L1 distance).
///
/// kAuto chooses kTanimoto for fingerprints (128 or more features, all 0 or 1), unless
/// `length_scale` or `relevance` is set. Otherwise it chooses kSquaredExponential, and if the
/// length scales are learned, the model also weighs other kernels, such as kLaplace on the
/// features' ranks.
enum class Kernel { kAuto, kSquaredExponential, kMatern32, kMatern52, kTanimoto, kLaplace };

/// The model for three or more classes. kShared uses one covariance for all classes, and kOneVsRest
/// fits a binary classifier for each. kAuto chooses kShared, unless `length_scale`,
/// `signal_variance`, `relevance` or a non-zero `mean` is set, or the strategy has a setting that
/// needs a binary classifier.
enum class Multiclass { kAuto, kShared, kOneVsRest };

/// The Gaussian process prior. If `length_scale` and `signal_variance` are both set, the model is
/// exactly that process, and is called fixed. Whatever is not set is learned from the labels so
/// far.
struct ModelOptions {
  /// Whether to scale each feature to mean 0 and variance 1 first. A feature with only two values
  /// is scaled to 0 and 1 instead.
  bool standardise = true;
  /// One length scale for all features, or one for each, in the units of the scaled features.
  std::vector<double> length_scale{};
  /// The prior variance of the latent function.
  std::optional<double> signal_variance{};
  /// The prior mean of the latent function. The default is 0. Unless the process is fixed, an
  /// unknown constant is learned on top of it.
  std::optional<double> mean{};
  Kernel kernel = Kernel::kAuto;
  /// If this is positive, the scaled features are replaced by that many principal components.
  std::int64_t pca = 0;
  /// Whether to learn which features matter at all, by a mixture over subsets of the features.
  bool relevance = false;
  Multiclass multiclass = Multiclass::kAuto;
  /// The variance of the noise in a numeric answer. If the problem has Numbers, this, `mean` and
  /// `signal_variance` are in the answer's own units, and the process is fixed only if this is set
  /// too.
  std::optional<double> noise_variance{};

  /// Throws InputError naming the option, its value and the allowed range.
  void validate(std::int64_t feature_count) const;
};

/// The purpose of the answers: to lower the cost of wrong decisions (kClassify), to lower the
/// squared error of a numeric answer (kRegress), or to find as many positives as possible (kFind).
enum class GoalKind { kClassify, kRegress, kFind };

/// Everything besides the Problem and the answers that decides which queries are chosen.
struct Options {
  ModelOptions model{};
  Costs costs{};
  /// The name of a registered strategy, followed by any parameters: "bald" or
  /// "expected-cost:update=site". Under GoalKind::kFind, "expected-cost" picks the likeliest
  /// positives.
  std::string strategy = "expected-cost";
  std::int64_t batch = 1;  ///< The number of queries that Learner::ask() chooses by default.
  std::uint64_t seed = 0;  ///< The seed of the strategy's random draws.
  GoalKind goal = GoalKind::kClassify;
  /// The class that kFind looks for and that Learner::recall() counts. The default is 1, but with
  /// more than two classes kFind requires it to be set.
  std::optional<std::int64_t> positive_class{};
};

}  // namespace prospect
