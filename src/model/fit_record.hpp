// The compact form of a fit, which snapshots, checkpoints and saved models hold.
#pragma once

#include <optional>

#include "model/classifier.hpp"
#include "model/multiclass.hpp"
#include "model/scaling.hpp"
#include "model/surrogate.hpp"

namespace prospect {

/// The progress of a stream: how many rows it has seen and accepted, and the latest of them.
struct StreamPosition {
  Index seen = 0;
  Index accepted = 0;
  Matrix window{};  ///< The latest rows, scaled, the oldest first.

  /// Returns false only if the window still holds the row at `position`, and it differs from `row`.
  [[nodiscard]] bool may_have_seen(Index position, const Matrix& row) const {
    return seen - position > window.rows() || window.row(window.rows() + position - seen) == row;
  }
};

/// The least data from which a Learner's posteriors can be rebuilt to the last bit, given its
/// problem. It takes O(n + d) a component, against O(n^2) for the posterior, and is what a
/// checkpoint stores.
struct FitRecord {
  struct Component {
    double weight;
    Prior prior;
    Sites sites;
    Index unswept = 0;   ///< The number of labels that came after EP last ran.
    Index inducing = 0;  ///< The number of inducing rows, or 0 if the posterior is not sparse.
  };

  Index classes = 2;
  std::vector<Label> labels{};
  std::vector<std::vector<Component>> mixtures{};  ///< One non-empty list for each classifier.
  /// The shared model's priors, if it replaces `mixtures`.
  std::vector<MulticlassPrior> multiclass{};
  /// Where queries are points or pairs, this holds the labelled ones, scaled, in the order of the
  /// answers.
  SharedMatrix points{};
  Shared<Scaling> scaling{};  ///< If it is null, the problem's own scaling applies.
  std::optional<StreamPosition> stream{};
  /// Where answers are numbers, the surrogate's priors replace `mixtures`. `numbers` has the
  /// threshold that they were tuned for, and `values` is as in PoolState.
  std::vector<SurrogatePrior> surrogate{};
  Numbers numbers{};
  std::vector<double> values{};

  /// Sets `mixtures` from those of a fit.
  void record(const Mixtures& fitted);

  /// Returns a self-contained record: it has its own points and scaling, and so needs no problem.
  /// `numbers` are those that any surrogate was tuned for.
  static FitRecord whole(const FittedModel& model, const Numbers& numbers);

  /// Returns the model of a self-contained record. The views of its priors must have their maps.
  [[nodiscard]] FittedModel model(CostMatrix costs, Dispatcher& dispatcher) const;

  /// Returns every component's prior. A prior that was just read from a file lacks the maps of its
  /// view, which the caller fills in through these pointers.
  std::vector<Prior*> priors();

  /// Returns the mixtures for these labelled rows. It takes O(n^3) a component, but no EP.
  [[nodiscard]] Mixtures rebuild(const Examples& examples) const;
};

}  // namespace prospect
