// Every query is chosen as a row of a pool. Where queries are made and not picked, as points and
// pairs are, the pool holds only the labelled ones, and a copy gets the candidates appended.
#pragma once

#include "model/classifier.hpp"
#include "model/multiclass.hpp"
#include "model/row_set.hpp"
#include "model/scaling.hpp"

namespace prospect {

/// A pool, its labels, and the classifiers fitted to them. It lives on the master. All that is
/// large is shared, so a copy is cheap.
struct PoolState {
  SharedMatrix pool;
  SharedMatrix targets{};     ///< It is null if the targets are the pool's unlabelled rows.
  Shared<Scaling> scaling{};  ///< It took the rows of both from the user's units to the model's.
  CostMatrix costs{};
  std::vector<Label> labels{};
  /// Once the state is fitted, it has either of these, and never both.
  Classifiers classifiers{};
  std::optional<MulticlassClassifier> multiclass{};
  Rows pending{};          ///< The rows that were asked for and are not yet answered, in order.
  Rows excluded{};         ///< The rows that cannot be labelled. They are still targets.
  std::uint64_t seed = 0;  ///< The seed of this step's random draws.
  bool learned = false;    ///< Whether the hyperparameters come from the labels.
  Notes notes = [](const std::string&) {};

  /// Appends scaled rows to the pool and returns their numbers. predict() must follow before the
  /// marginals are read, and likewise after set_targets().
  Rows append(const MatrixView& rows);
  void set_targets(SharedMatrix rows);

  /// Computes whichever marginals the classifiers lack.
  void predict(Dispatcher& dispatcher);

  /// Replaces the classifiers, if any, by those for more labels. Where EP has not run again, the
  /// old marginals are kept for predict() to update.
  void set_mixtures(const Mixtures& fitted);
  [[nodiscard]] Mixtures mixtures() const;

  /// Replaces the classifiers by the shared model of many classes.
  void set_multiclass(MulticlassModel fitted);

  [[nodiscard]] bool is_fitted() const { return multiclass || !classifiers.empty(); }
  void forget_fit();

  /// Returns each class's probability at a row of the pool.
  [[nodiscard]] Vector probabilities(Index row) const;

  /// Returns the rows that have no label, in ascending order.
  [[nodiscard]] Rows unlabelled_rows() const;

  /// Returns those of them that are neither pending nor excluded.
  [[nodiscard]] Rows candidate_rows() const;

  /// Returns the rows whose risk counts now.
  [[nodiscard]] RowSet target_rows() const;
};

}  // namespace prospect
