// The statement of a learning problem: what may be asked, and what a wrong decision costs.
//
//   const std::vector<double> x = {0, 1, 2, 3, 4, 5};  // Three rows of two features.
//   prospect::Problem pool{.space = prospect::PoolSpace{{x, 2}}, .classes = 3};
//   prospect::Problem box{
//       .space = prospect::BoxSpace{{{0, 1}, {1e-3, 10, prospect::Scale::kLog}}}};
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace prospect {

/// A view of a table of finite numbers in the caller's units, stored row by row. The call that
/// receives it makes a scaled copy, so the values need only last until that call returns.
struct Features {
  std::span<const double> values{};
  std::int64_t columns = 0;

  /// An optional owner of `values`. If this is the only pointer to it, prospect takes over the
  /// table, scales it in place and keeps it alive, which avoids copying a large pool.
  std::shared_ptr<void> owner{};

  /// An optional function that names a row in messages, such as "pool.csv:12". Without it, a row is
  /// named by its number, such as "row 10".
  std::function<std::string(std::int64_t row)> place{};

  [[nodiscard]] std::int64_t rows() const { return columns > 0 ? std::ssize(values) / columns : 0; }
};

/// A space in which a query is a row of the table `pool`. The default targets are the rows that
/// have no label yet.
struct PoolSpace {
  Features pool;
};

/// How the values of a parameter are spaced.
enum class Scale { kLinear, kLog, kInteger };

/// The distribution of a parameter that is not uniform. The mean and the standard deviation are
/// those of the parameter itself, also if it is log-normal.
struct Distribution {
  enum class Family { kNormal, kLogNormal };

  Family family = Family::kNormal;
  double mean = 0;
  double sd = 1;
};

/// The range of one parameter, with both ends included. `lo` must be below `hi`. On a log scale it
/// must be above 0, and on an integer scale both must be whole numbers.
struct Interval {
  double lo = 0;
  double hi = 1;
  Scale scale = Scale::kLinear;
  /// The distribution that the targets follow, truncated to [`lo`, `hi`]. If it is not set, they
  /// are uniform on the scale.
  std::optional<Distribution> distribution{};
};

/// A space in which a query is any point within the bounds.
struct BoxSpace {
  std::vector<Interval> bounds;  ///< The range of each parameter.
  /// Typical points of the box. They set the scaling, and the unlabelled ones are the default
  /// targets. If the sample is empty, 4,096 Sobol points of the box are used.
  Features sample{};
  /// The number of targets to draw from the parameters' distributions, if the problem has Numbers
  /// and no Problem::targets. The drawn targets bring their own weights, which replace
  /// Problem::weights. The value 0 means kDraws if `sample` is empty, and otherwise no draws.
  std::int64_t draws = 0;

  static constexpr std::int64_t kDraws = 65'536;
};

/// A space in which a query is a pair of items, with the label 1 if the first is preferred. The
/// latent function is the items' utility. The targets are all pairs if those are few, and otherwise
/// a random sample of them.
struct PairSpace {
  Features items;  ///< The features of the items, one row for each.
};

/// A space in which rows arrive one at a time, and each is accepted or passed over for good: see
/// Learner::offer(). The default targets are about half of the latest thousand rows.
struct StreamSpace {
  /// Typical rows. They set the scaling, and stand in for the latest rows until enough have
  /// arrived.
  Features sample;
  double rate = 0.05;  ///< The fraction of the rows to accept, above 0 and up to 1.
  /// If `length` is positive, `rate` is ignored, and `budget` rows are accepted out of the first
  /// `length`.
  std::int64_t length = 0;
  std::int64_t budget = 0;
};

/// The class of one row. Classes are numbered from 0. With two classes, 1 is the positive one.
struct Label {
  std::int64_t row = 0;
  std::int64_t value = 0;

  auto operator<=>(const Label&) const = default;  // NOLINT(modernize-use-nullptr): misread.
};

/// The number that was measured at one row.
struct Measurement {
  std::int64_t row = 0;
  double value = 0;
};

/// Declares that answers are numbers, such as the stress that a simulation returns. The space must
/// be a pool or a box, and the two classes are the sides of the threshold. An individual answer may
/// still be just a class.
struct Numbers {
  enum class Side { kAbove, kBelow };

  /// The boundary between the classes. It is required unless the goal is GoalKind::kRegress.
  std::optional<double> threshold{};
  Side positive = Side::kAbove;      ///< The positive side, which includes the threshold.
  std::vector<Measurement> known{};  ///< The numbers that are known at the start.

  /// Returns 1 for a value on the positive side, and otherwise 0.
  [[nodiscard]] std::int64_t class_of(double value) const {
    return threshold && (positive == Side::kAbove ? value >= *threshold : value <= *threshold) ? 1
                                                                                               : 0;
  }
};

/// The description of a learning problem, from which a Learner is made. The targets are the rows
/// whose decisions matter: the risk is a mean over them. Later versions may add members at the end,
/// and further kinds of space.
struct Problem {
  std::variant<PoolSpace, BoxSpace, PairSpace, StreamSpace> space;
  std::int64_t classes = 2;

  /// The cost matrix, row by row: costs[t * classes + d] is the cost of deciding d when the true
  /// class is t. The diagonal must be 0. If it is empty, two classes use Options::costs, and with
  /// more classes every wrong decision costs 1.
  std::vector<double> costs{};

  /// The labels that are known at the start. They refer to rows of the pool or of the sample.
  std::vector<Label> labels{};

  /// The rows of the pool or of the sample that cannot be labelled. They still count as targets.
  std::vector<std::int64_t> excluded{};

  /// The targets, with the same columns as the space. If this is empty, the space's default
  /// applies.
  Features targets{};

  /// Set this if the answers are numbers rather than classes.
  std::optional<Numbers> numbers{};

  /// Optional weights, such as those of an importance sample, for a problem that has Numbers. There
  /// is one for each row of `targets`, or if that is empty, of the pool or the sample. Only their
  /// ratios matter.
  std::vector<double> weights{};
};

}  // namespace prospect
