// The compact form of a fit, which snapshots, checkpoints and saved models hold.
#pragma once

#include <optional>

#include "model/classifier.hpp"
#include "model/multiclass.hpp"
#include "model/scaling.hpp"
#include "model/surrogate.hpp"

namespace prospect {

/// How far a stream has come.
struct StreamPosition {
  Index seen = 0;
  Index accepted = 0;
  Matrix window{};  ///< The latest rows, scaled, the oldest first.

  /// Returns false only if the row at that position is still in the window, and was another.
  [[nodiscard]] bool may_have_seen(Index position, const Matrix& row) const {
    return seen - position > window.rows() || window.row(window.rows() + position - seen) == row;
  }
};

/// The least that gives a Learner's posteriors back to the last bit, given its problem. It takes
/// O(n + d) a component, against O(n^2) for the posterior, and is what a checkpoint stores.
struct FitRecord {
  struct Component {
    double weight;
    Prior prior;
    Sites sites;
    Index unswept = 0;   ///< The number of labels that came after EP last ran.
    Index inducing = 0;  ///< It is 0 unless the posterior is sparse.
  };

  Index classes = 2;
  std::vector<Label> labels{};
  std::vector<std::vector<Component>> mixtures{};  ///< None of them is empty.
  std::vector<MulticlassPrior> multiclass{};       ///< It is empty unless `mixtures` is.
  /// Where queries are points or pairs, this holds the labelled ones, scaled, in the order of the
  /// answers.
  SharedMatrix points{};
  Shared<Scaling> scaling{};  ///< If it is null, the problem's own applies.
  std::optional<StreamPosition> stream{};
  /// Where answers are numbers, these take the place of the mixtures. `numbers` has the threshold
  /// that they were tuned for, and `values` is as in PoolState.
  std::vector<SurrogatePrior> surrogate{};
  Numbers numbers{};
  std::vector<double> values{};

  /// Sets `mixtures` from those of a fit.
  void record(const Mixtures& fitted);

  /// Returns a record with points and a scaling, which needs no problem. `numbers` are those that
  /// any surrogate was tuned for.
  static FitRecord whole(const FittedModel& model, const Numbers& numbers);

  /// Returns the model of such a record, whose views must have their maps.
  [[nodiscard]] FittedModel model(CostMatrix costs, Dispatcher& dispatcher) const;

  /// Returns every component's prior. One that is read from a file lacks the maps of its view.
  std::vector<Prior*> priors();

  /// Returns the mixtures for these labelled rows. It takes O(n^3) a component, but no EP.
  [[nodiscard]] Mixtures rebuild(const Examples& examples) const;
};

}  // namespace prospect
