// The statement of a learning problem: what may be asked, and what a wrong decision costs.
//
//   const std::vector<double> x = {0, 1, 2, 3, 4, 5};  // Three rows of two features.
//   prospect::Problem pool{.space = prospect::PoolSpace{{x, 2}}, .classes = 3};
//   prospect::Problem box{.space = prospect::BoxSpace{{{0, 1}, {1e-3, 10,
//   prospect::Scale::kLog}}}};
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

/// A table of finite numbers in the caller's units, stored row by row. It is only a view: the call
/// that receives it takes a scaled copy, and the values may go once that call has returned.
struct Features {
  std::span<const double> values{};
  std::int64_t columns = 0;

  /// If this is the only pointer to the owner of `values`, the table is given away: prospect
  /// scales it where it lies and keeps it alive, which spares a large pool its copy.
  std::shared_ptr<void> owner{};

  /// Returns how a message should refer to a row, such as "pool.csv:12". The default is "row 10".
  std::function<std::string(std::int64_t row)> place{};

  [[nodiscard]] std::int64_t rows() const { return columns > 0 ? std::ssize(values) / columns : 0; }
};

/// A query is a row of the table. The targets are by default the rows that have no label yet.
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
  /// The targets follow this, cut off at `lo` and `hi`. Otherwise they are uniform on the scale.
  std::optional<Distribution> distribution{};
};

/// A query is any point within the bounds.
struct BoxSpace {
  std::vector<Interval> bounds;  ///< One for each parameter.
  /// Typical points. They set the scaling, and the unlabelled ones are the default targets. If
  /// there are none, 4,096 Sobol points of the box stand in.
  Features sample{};
  /// Where answers are numbers, this many targets are drawn from the parameters' distributions,
  /// unless the problem has its own. The default is kDraws if there is no sample, and else none.
  std::int64_t draws = 0;

  static constexpr std::int64_t kDraws = 65'536;
};

/// A query is a pair of items, and its label is 1 if the first of them is preferred. The latent
/// function is then the items' utility, and the targets are random pairs.
struct PairSpace {
  Features items;
};

/// A query is a row that passes by once: see Learner::offer(). The targets are by default a part of
/// the latest thousand rows.
struct StreamSpace {
  Features sample;     ///< Typical rows. They set the scaling, and stand for the stream at first.
  double rate = 0.05;  ///< The share of the rows to accept.
  /// If `length` is positive, `budget` rows are accepted out of that many, whatever the rate.
  std::int64_t length = 0;
  std::int64_t budget = 0;
};

/// The class of one row. Classes are numbered from 0, and of two, 1 is the positive one.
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

/// Says that answers are numbers, such as the stress that a simulation returns. The space must be a
/// pool or a box, and there are two classes. An answer may still be only a class.
struct Numbers {
  enum class Side { kAbove, kBelow };

  std::optional<double> threshold{};  ///< Only GoalKind::kRegress can do without one.
  Side positive = Side::kAbove;       ///< The threshold itself is positive too.
  std::vector<Measurement> known{};   ///< The numbers that are known at the start.

  /// Returns 1 for a value on the positive side, and otherwise 0.
  [[nodiscard]] std::int64_t class_of(double value) const {
    return threshold && (positive == Side::kAbove ? value >= *threshold : value <= *threshold) ? 1
                                                                                               : 0;
  }
};

/// All that a Learner is told at the start. Later versions may add members at the end, and further
/// kinds of space.
struct Problem {
  std::variant<PoolSpace, BoxSpace, PairSpace, StreamSpace> space;
  std::int64_t classes = 2;

  /// The cost of each decision (across) under each true class (down), row by row, with zeros on
  /// the diagonal. If it is empty, two classes have Options::costs, and more have a cost of 1.
  std::vector<double> costs{};

  /// The labels that are known at the start, of rows of the pool or of the sample.
  std::vector<Label> labels{};

  /// The rows of the pool or of the sample that cannot be labelled. They still count as targets.
  std::vector<std::int64_t> excluded{};

  /// The rows whose decisions matter, if they are not the space's default.
  Features targets{};

  std::optional<Numbers> numbers{};

  /// Where answers are numbers, this may hold a weight for each row of the targets, or else of the
  /// pool or the sample, as an importance sample has. Only their ratios count.
  std::vector<double> weights{};
};

}  // namespace prospect
