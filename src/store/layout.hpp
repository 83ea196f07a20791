// The layout of prospect's HDF5 files. This is the only place that spells a path, and
// docs/formats.md says what each value means. A Field knows the type of its value:
//
//   document.set(layout::kBudget, 50);
//   const Texts& states = document.get(layout::history::kState);
//   const double weight = document.get(layout::Mixture(1, 0).component(2).weight);
#pragma once

#include <string>
#include <vector>

#include "base/basics.hpp"

namespace prospect {

/// An Array is a dataset of numbers. It is a list if `columns` is -1, and else a row-major matrix.
template <class T>
struct Array {
  std::vector<T> values;
  Index rows = std::ssize(values);
  Index columns = -1;

  [[nodiscard]] const T* row(Index i) const { return values.data() + i * columns; }
  bool operator==(const Array&) const = default;
};

using Texts = std::vector<std::string>;

/// A Path names a value or a group, without the leading slash.
struct Path {
  explicit Path(std::string whole) : text(std::move(whole)) {}
  auto operator<=>(const Path&) const = default;  // NOLINT(modernize-use-nullptr): false alarm.

  std::string text;
};

/// A Field is the path of a value of type T. Single values are attributes, and lists are datasets.
template <class T>
struct Field : Path {
  using Path::Path;
};

namespace layout {

using Text = Field<std::string>;
using Reals = Field<Array<double>>;
using Integers = Field<Array<Index>>;

// The root says what the file is, and what made it.
inline const Field<Index> kFormatVersion{"format_version"};
inline const Text kKind{"kind"};
inline const Text kProspectVersion{"prospect_version"};
inline const Field<Index> kReadingRules{"reading_rules"};
inline const Field<Index> kDefaultModelVersion{"default_model_version"};
inline const Field<Index> kRanks{"ranks"};
inline const Text kSource{"source"};

/// A file that Python saved has this JSON text, with the keywords that `options` does not record.
inline const Text kPythonKeywords{"python/keywords"};

// The root of a run also holds its classes, their costs and its latest budget.
inline const Field<Texts> kClasses{"classes"};
inline const Reals kCosts{"costs"};
inline const Field<Index> kBudget{"budget"};

// The root of a study also says what it compares, at which steps and against which target.
inline const Field<Texts> kStrategies{"strategies"};
inline const Integers kQueries{"queries"};
inline const Field<double> kTargetAccuracy{"target_accuracy"};

// The root of a table holds its rows. Other programs write such files too.
inline const Reals kFeatures{"features"};
inline const Reals kLabels{"labels"};

/// This group holds each option that changes a result, as text, by its name on the command line.
inline const Path kOptions{"options/"};
inline Text option(const std::string& name) { return Text{kOptions.text + name}; }

/// This group holds a fingerprint of each input, by the name that messages call the input.
inline const Path kInputs{"pool/"};
inline Text input(const std::string& name) { return Text{kInputs.text + name}; }

/// This group has a line for each of a run's queries, and the number of them that the model has
/// taken in.
namespace history {
inline const Field<Index> kLearned{"history/learned"};
inline const Integers kRows{"history/rows"};
inline const Reals kParameters{"history/parameters"};
inline const Field<Texts> kState{"history/state"};
inline const Field<Texts> kLabel{"history/label"};
inline const Field<Texts> kCall{"history/call"};
inline const Field<Texts> kDetail{"history/detail"};
inline const Integers kFailedCalls{"history/failed_calls"};
inline const Integers kRevivals{"history/revivals"};
inline const Reals kScore{"history/score"};
inline const Reals kSaving{"history/saving"};
inline const Reals kRisk{"history/risk"};
inline const Reals kAccuracy{"history/accuracy"};
inline const Reals kSeconds{"history/seconds"};
// A file has each of the following lists only if some entry has a value for it.
inline const Integers kCrashed{"history/crashed"};
inline const Reals kValue{"history/value"};
inline const Reals kShare{"history/share"};
inline const Reals kShareLow{"history/share_low"};
inline const Reals kShareHigh{"history/share_high"};
inline const Reals kSampleError{"history/share_sample_error"};
inline const Reals kFound{"history/found"};
inline const Reals kRecall{"history/recall"};
inline const Integers kAudit{"history/audit"};
inline const Reals kAudited{"history/audited"};
inline const Reals kCost{"history/cost"};
inline const Reals kCostLow{"history/cost_low"};
inline const Reals kCostHigh{"history/cost_high"};
}  // namespace history

// The group /model holds the labels that a fit has taken in, and a Mixture for each classifier.
inline const Integers kModelLabels{"model/labels"};
inline const Reals kModelPoints{"model/points"};

/// Each of these groups holds one component of a mixture: its weight, its prior and its EP sites.
/// In place of the sites, a component of the shared model of many classes has a noise variance and
/// a sharpness, and one of a surrogate has a noise variance, a threshold, a warp and a misfit.
struct Component {
  std::string group;
  Field<double> weight{group + "weight"};
  Text kernel{group + "kernel"};
  Text view{group + "view"};  ///< It is absent from a plain view.
  Reals length_scale{group + "length_scale"};
  Reals axes{group + "axes"};
  Field<double> signal_variance{group + "signal_variance"};
  Field<double> offset_variance{group + "offset_variance"};
  Field<double> linear{group + "linear"};  ///< It is absent if it is 0.
  Field<double> mean{group + "mean"};
  Field<double> noise_variance{group + "noise_variance"};
  Field<double> sharpness{group + "sharpness"};
  Field<double> threshold{group + "threshold"};
  Reals warp{group + "warp"};
  Field<double> misfit{group + "misfit"};
  Reals site_tau{group + "site_tau"};
  Reals site_nu{group + "site_nu"};
  Field<Index> unswept{group + "unswept"};    ///< It is absent if it is 0.
  Field<Index> inducing{group + "inducing"};  ///< It is absent from an exact fit.
};

/// Each of these groups holds the numbered components of one mixture. The first constructor names
/// the group of classifier k, out of `classifiers`.
struct Mixture {
  Mixture(Index classifiers, Index k)
      : Mixture(classifiers == 1 ? "model/" : "model/class-" + std::to_string(k) + '/') {}
  explicit Mixture(std::string path) : group(std::move(path)) {}
  [[nodiscard]] Component component(Index i) const { return {group + std::to_string(i) + '/'}; }

  std::string group;
  Field<Index> components{group + "components"};
};

/// This group holds the shared model of many classes, which takes the place of the classifiers.
inline const Mixture kMulticlass{"model/shared/"};

/// Where answers are numbers, this group takes the place of the classifiers. It also holds the
/// measured value of each of the model's labels, and the threshold that the model was tuned for.
namespace surrogate {
inline const Mixture kMixture{"model/surrogate/"};
inline const Reals kValues{"model/surrogate/values"};
inline const Field<double> kThreshold{"model/surrogate/threshold"};  ///< It may be absent.
inline const Text kPositive{"model/surrogate/positive"};
}  // namespace surrogate

/// This says in words which views and features the model relied on when the run last ended.
inline const Field<Texts> kReliance{"model/reliance"};

/// This group holds the tables of an Audit of a run's last model. A replay without an audit is
/// measured on the labels that stayed hidden.
namespace audit {
inline const Reals kConfusion{"audit/confusion"};
inline const Reals kExpected{"audit/expected"};
inline const Reals kCalibration{"audit/calibration"};
}  // namespace audit

// A saved model has the three groups below besides /model.

/// This group holds how a table's columns become features. Its lists have an entry for each column,
/// but `levels` has those of all columns in turn.
namespace encoding {
inline const Field<Texts> kNames{"encoding/names"};
inline const Field<Texts> kKinds{"encoding/kinds"};
inline const Integers kWidths{"encoding/widths"};
inline const Integers kLevelCounts{"encoding/level_counts"};
inline const Field<Texts> kLevels{"encoding/levels"};
inline const Reals kFills{"encoding/fills"};
inline const Integers kHasGaps{"encoding/has_gaps"};
inline const Integers kMatchCase{"encoding/match_case"};
inline const Field<Texts> kUnits{"encoding/units"};
inline const Integers kDecimalMarks{"encoding/decimal_marks"};
inline const Integers kDateOrders{"encoding/date_orders"};
inline const Text kLabelColumn{"encoding/label_column"};
inline const Field<Index> kIsArray{"encoding/is_array"};
inline const Field<Index> kHeaderlessWidth{"encoding/headerless_width"};
inline const Field<double> kRepeats{"encoding/repeats"};
}  // namespace encoding

/// This group holds the members of the Scaling.
namespace scaling {
inline const Reals kOffset{"scaling/offset"};
inline const Reals kUnit{"scaling/unit"};
inline const Reals kAxes{"scaling/axes"};
inline const Integers kLogged{"scaling/logged"};
}  // namespace scaling

/// Each of these groups holds the maps of the view of that name.
struct ViewMaps {
  explicit ViewMaps(std::string_view view) : group("views/" + std::string(view) + '/') {}

  std::string group;
  Integers columns{group + "quantiles/columns"};
  Reals knots{group + "quantiles/knots"};
  Reals levels{group + "quantiles/levels"};
  Reals slopes{group + "quantiles/slopes"};
  Reals centre{group + "neighbours/centre"};
  Reals scale{group + "neighbours/scale"};
  Reals landmarks{group + "neighbours/landmarks"};
  Reals half_norms{group + "neighbours/half_norms"};
  Reals pulls{group + "neighbours/pulls"};
};

/// This group holds the box of a run with --anywhere, and the scaling of its parameters.
namespace bounds {
inline const Field<Texts> kNames{"bounds/names"};
inline const Reals kCorners{"bounds/corners"};
inline const Field<Texts> kScales{"bounds/scales"};
inline const Reals kOffset{"bounds/offset"};
inline const Reals kUnit{"bounds/unit"};
// These two are absent if every parameter is uniform.
inline const Field<Texts> kDistributions{"bounds/distributions"};
inline const Reals kMoments{"bounds/moments"};
}  // namespace bounds

/// This group holds a stream's latest rows, its inputs, and the accepted rows that await a label.
namespace stream {
inline const Field<Index> kSeen{"stream/seen"};
inline const Reals kWindow{"stream/window"};
inline const Field<Texts> kFirstRows{"stream/first_rows"};
inline const Integers kStarts{"stream/starts"};
inline const Integers kFirstNumbers{"stream/first_numbers"};
inline const Field<Index> kNextNumber{"stream/next_number"};
inline const Integers kHeldRows{"stream/held_rows"};
inline const Field<Texts> kHeldTexts{"stream/held_texts"};
inline const Field<Texts> kHeldLabels{"stream/held_labels"};
}  // namespace stream

// The group /leaders holds the best items of a run on pairs that has ended.
inline const Field<Texts> kLeaderNames{"leaders/names"};
inline const Reals kLeaderUtility{"leaders/utility"};

/// This group holds what a report draws of a run on two features.
namespace picture {
inline const Path kGroup{"picture"};
inline const Field<Texts> kAxes{"picture/axes"};
inline const Reals kBox{"picture/box"};
inline const Reals kPoints{"picture/points"};
inline const Reals kLabels{"picture/labels"};
inline const Reals kFrames{"picture/frames"};
inline const Integers kAsked{"picture/asked"};
inline const Reals kScores{"picture/scores"};
inline const Reals kQueries{"picture/queries"};
inline const Reals kBoundaries{"picture/boundaries"};
}  // namespace picture

/// Each of these groups holds a study's figures, with a row for each run and a column for each
/// step. A study of query densities has only `cost`, `risk` and `x`, and no other study has `x`.
struct Curves {
  std::string group;
  Reals accuracy{group + "accuracy"};
  Reals cost{group + "cost"};
  Reals auc{group + "auc"};
  Reals risk{group + "risk"};
  Reals positives{group + "positives"};
  Reals x{group + "x"};
};

/// This group holds the numbered Curves of each strategy.
inline const Path kCurves{"curves/"};
inline Curves curves(std::size_t i) { return {kCurves.text + std::to_string(i) + '/'}; }

/// This group holds a study's top line: the best figures that each run can hope for, as Curves of a
/// single step. `is` says what gave them.
inline const Curves kTop{"top/"};
inline const Text kTopIs{"top/is"};

/// This group holds the hyperparameters that a study tuned in hindsight.
namespace hindsight {
inline const Path kGroup{"hindsight/"};
inline const Text kKernel{"hindsight/kernel"};
inline const Reals kLengthScale{"hindsight/length_scale"};
inline const Field<double> kSignalVariance{"hindsight/signal_variance"};
inline const Field<double> kMean{"hindsight/mean"};
}  // namespace hindsight

/// This group holds the records of a query-density posterior, and what a report draws of it.
namespace density {
inline const Field<Texts> kParameterNames{"density/parameter_names"};
inline const Field<Texts> kInputNames{"density/input_names"};
inline const Field<Texts> kQueryNames{"density/query_names"};
inline const Reals kRecords{"density/records"};
inline const Reals kMoments{"density/moments"};
inline const Reals kMarginals{"density/marginals"};
inline const Reals kSample{"density/sample"};
inline const Reals kCandidates{"density/candidates"};
inline const Reals kSurface{"density/surface"};
inline const Field<double> kPresentRisk{"density/present_risk"};
inline const Text kRule{"density/rule"};
}  // namespace density

/// Each of these groups holds one timed query. From `threads` to `pss_bytes` there is a value for
/// each rank, and the matrices after those have a row for each rank and a column for each phase.
struct Timing {
  explicit Timing(Index i) : group("timings/" + std::to_string(i) + '/') {}

  std::string group;
  Text problem{group + "problem"};
  Field<Index> rows{group + "rows"};
  Field<Index> weak{group + "weak"};
  Field<Index> components{group + "components"};
  Field<Index> picked{group + "picked"};
  Field<double> score{group + "score"};
  Field<Texts> phases{group + "phases"};
  Integers threads{group + "threads"};
  Reals peak_bytes{group + "peak_bytes"};
  Reals pss_bytes{group + "pss_bytes"};
  Reals seconds{group + "seconds"};
  Reals busy_seconds{group + "busy_seconds"};
  Reals idle_seconds{group + "idle_seconds"};
  Reals task_cpu_seconds{group + "task_cpu_seconds"};
  Reals other_cpu_seconds{group + "other_cpu_seconds"};
  Reals dispatches{group + "dispatches"};
  Reals tasks{group + "tasks"};
  Reals pairs{group + "pairs"};
  Reals bytes_sent{group + "bytes_sent"};
  Reals messages{group + "messages"};
};
inline const Field<Index> kTimingCount{"timings/count"};

}  // namespace layout
}  // namespace prospect
