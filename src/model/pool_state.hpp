// Every query is chosen as a row of a pool. Where queries are made and not picked, as points and
// pairs are, the pool holds only the labelled ones, and a copy gets the candidates appended.
#pragma once

#include "model/classifier.hpp"
#include "model/multiclass.hpp"
#include "model/row_set.hpp"
#include "model/scaling.hpp"
#include "model/surrogate.hpp"

namespace prospect {

/// A classifier that predicts where the oracle crashes.
struct CrashModel {
  Shared<Mixture> mixture;  ///< Its positive class is a crash.
  double rate = 0;          ///< The share of the queries so far that have crashed.
};

/// A pool, its labels, and the classifiers fitted to them. It lives on the master. All that is
/// large is shared, so a copy is cheap.
struct PoolState {
  SharedMatrix pool;
  SharedMatrix targets{};     ///< The targets' table, or null if they are the unlabelled rows.
  Shared<Scaling> scaling{};  ///< The map that scaled the pool and the targets.
  CostMatrix costs{};
  std::vector<Label> labels{};
  /// Where answers are numbers, this holds each label's number, or NaN if it has only a class.
  std::vector<double> values{};
  /// The weight of each row of the targets' table, or null if all are 1. Their mean is 1.
  Shared<Vector> weights{};
  GoalKind goal = GoalKind::kClassify;
  Index sought = 1;  ///< The class that counts as positive when the goal is to find.
  /// Once the state is fitted, it has exactly one of the next three models.
  Classifiers classifiers{};
  std::optional<MulticlassClassifier> multiclass{};
  std::optional<SurrogateClassifier> surrogate{};
  std::optional<CrashModel> crashes{};  ///< Only the choice of a query sets and reads this.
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

  [[nodiscard]] bool is_fitted() const { return multiclass || surrogate || !classifiers.empty(); }
  void forget_fit();

  /// Returns the labelled rows, with their classes and any values.
  [[nodiscard]] Examples examples() const;

  /// Returns the weights of some rows of the targets' table.
  [[nodiscard]] Vector weights_of(const Rows& rows) const;

  /// Returns each class's probability at a row of the pool.
  [[nodiscard]] Vector probabilities(Index row) const;

  /// The table that some row numbers refer to.
  enum class Among { kPool, kTargets };

  /// Returns the probability of the sought class at some rows of the pool or of the targets' table.
  [[nodiscard]] Vector sought_probabilities(const Rows& rows, Among table) const;

  /// Returns whether some label is of the sought class.
  [[nodiscard]] bool has_found() const {
    return std::ranges::find(labels, sought, &Label::value) != labels.end();
  }

  /// Returns the rows that have no label, in ascending order.
  [[nodiscard]] Rows unlabelled_rows() const;

  /// Returns the unlabelled rows that are neither pending nor excluded.
  [[nodiscard]] Rows candidate_rows() const;

  /// Returns the rows whose risk counts: all of the targets' table, or else the unlabelled rows.
  [[nodiscard]] RowSet target_rows() const;
};

}  // namespace prospect
