#pragma once

#include <optional>

#include "learner/learner.hpp"
#include "model/scaling.hpp"
#include "parallel/dispatcher.hpp"
#include "prospect/options.hpp"
#include "table/bounds.hpp"
#include "table/row_files.hpp"

namespace prospect {

/// The user's files, and how to read them.
struct Sources {
  std::string pool;
  TableOptions columns{};
  std::optional<Classes> classes{};  ///< If not given, they are taken from the labels.
  std::vector<std::string> label_files{};
  std::vector<std::string> skip_labels{};  ///< Answers that are no class, such as "inconclusive".
  std::vector<std::string> pending{};
  std::vector<std::string> exclude{};
  std::optional<std::string> targets{};
  std::optional<std::string> cost_matrix{};
  /// If set, the features are these parameters, and `pool` may be empty. Unless the table has
  /// unlabelled rows enough to stand for the box, Sobol points are added to it.
  std::optional<Bounds> bounds{};
  bool with_labels = true;  ///< False where they come from a checkpoint instead.
  bool fingerprinted = false;
  bool keep_unscaled = false;  ///< A large pool is otherwise scaled where it lies.
};

/// Those files and the options, checked against each other and ready to learn from.
struct Inputs {
  /// Its empty labels are filled from the label files. It keeps its features if that was asked for,
  /// or there are only two.
  Table table;
  Options options;
  Classes classes{};
  CostMatrix costs{};
  /// By row, so that it does not matter in which file or order the labels came.
  std::vector<Label> labels{};
  Rows waiting{};   ///< Pending, and neither labelled nor excluded since.
  Rows excluded{};  ///< Listed as such, or given a skip label.
  std::optional<Bounds> bounds{};
  Scaling scaling{};
  SharedMatrix pool{};                 ///< The table's features, scaled.
  SharedMatrix targets{};              ///< Likewise, or null.
  std::string features_fingerprint{};  ///< Of the unscaled features, if that was asked for.
  bool match_case = false;  ///< Whether --match-case was given, which a checkpoint records.

  [[nodiscard]] Setting setting() const { return {costs, targets}; }
  [[nodiscard]] Examples examples() const { return Examples::of(*pool, labels); }

  /// For a learner whose pool holds only the points that were asked about.
  [[nodiscard]] Learner point_learner(Dispatcher& dispatcher, const Notes& notes) const;
};

/// A checkpoint holds a fingerprint of the pool as it was read, so it records the edition of the
/// rules that read it. See Reading::rules.
void record_reading_rules(Index rules, Document& checkpoint);

/// The rules for a command that is given this checkpoint: those that it records, rules 1 if it
/// records none, and the latest if there is no such file yet.
Index reading_rules_for(const std::string& checkpoint);

/// Throws InputError, also if the classes had to be guessed and their order matters.
Inputs load_inputs(const Sources& sources, const Options& options, Dispatcher& dispatcher,
                   const Notes& notes);

/// Likewise, for a pool that is at hand.
Inputs load_inputs(Table pool, const Sources& sources, const Options& options,
                   Dispatcher& dispatcher, const Notes& notes);

/// Another table of the pool's features, unscaled. Throws InputError.
Table read_other(const std::string& path, const Inputs& inputs, const TableOptions& columns,
                 const Notes& notes);

}  // namespace prospect
