// These functions lead from the user's files to a Learner.
#pragma once

#include <optional>

#include "model/scaling.hpp"
#include "prospect/learner.hpp"
#include "store/store.hpp"
#include "table/answers.hpp"
#include "table/bounds_file.hpp"
#include "table/row_files.hpp"

namespace prospect {

/// Sources names the user's files, and says how to read them.
struct Sources {
  std::string pool;
  TableOptions columns{};
  std::optional<Classes> classes{};  ///< If not given, they are taken from the labels.
  std::vector<std::string> label_files{};
  /// These answers, such as "inconclusive", are no class.
  std::vector<std::string> skip_labels{};
  std::vector<std::string> pending{};
  std::vector<std::string> exclude{};
  std::optional<std::string> targets{};
  std::optional<std::string> cost_matrix{};
  /// If set, the features are these parameters, and `pool` may be empty. Unless the table has
  /// unlabelled rows enough to stand for the box, Sobol points are added to it.
  std::optional<Bounds> bounds{};
  bool with_labels = true;     ///< It is false if the labels come from a checkpoint instead.
  bool fingerprinted = false;  ///< Whether Inputs gets the fingerprints that a checkpoint needs.
  std::optional<NumberOptions> numbers{};  ///< It is set if the labels may be numbers.
  std::optional<std::string> positive{};   ///< It names the class that a search looks for.
};

/// Inputs holds those files and the options, checked against each other. All is still in the user's
/// units.
struct Inputs {
  Table table;  ///< Its empty labels are filled from the label files.
  Options options;
  Classes classes{};
  CostMatrix costs{};
  /// The labels, sorted by row, so that it does not matter in which file or order they came.
  std::vector<Label> labels{};
  /// The rows that the label files name, in the order of the files and their lines.
  Rows arrivals{};
  Rows pending{};       ///< The rows listed as pending, and not since labelled or excluded.
  Rows excluded{};      ///< The rows that are listed as excluded, or were given a skip label.
  Rows inconclusive{};  ///< The rows with a skip label. A recall counts them as unread.
  std::optional<Bounds> bounds{};
  std::optional<Table> targets{};
  /// The fingerprints are set only if Sources::fingerprinted was. The targets are scaled first.
  std::string features_fingerprint{};
  std::string targets_fingerprint{};
  bool match_case = false;  ///< It is set by --match-case, which a checkpoint records.

  std::optional<NumberOptions> numbers{};
  /// With `numbers`, this has the number of each of the labels, or NaN where it is only a class.
  std::vector<double> values{};
  std::vector<double> weights{};  ///< The weight of each target, if there is a weight column.
  /// Whether drawn points stand for the box, because the user gave too few unlabelled rows.
  bool box_is_drawn = false;

  [[nodiscard]] bool finds() const { return options.goal == GoalKind::kFind; }
  [[nodiscard]] bool learns_values() const { return numbers && numbers->from_values; }
  /// Returns whether there is a threshold or the answers are classes, so that a class means
  /// something.
  [[nodiscard]] bool has_classes() const { return !numbers || numbers->numbers.threshold; }

  /// Returns the rows that have no label and are not excluded, in ascending order.
  [[nodiscard]] Rows open_rows() const;

  /// Returns the recall, with the labels of the files taken in the order of `arrivals`.
  [[nodiscard]] Recall recall(double confidence) const;

  /// Returns the scaling that a Learner of these inputs will have. The table must have its
  /// features.
  [[nodiscard]] Scaling scaling() const;

  /// Returns the problem of a pool, or of a box if there are bounds. The tables' features move into
  /// it, so that a large pool is never held twice. The inputs must outlive the problem.
  Problem take_problem();

  /// Returns the Learner of that problem, with its pending rows.
  Learner take_learner(const Runtime& runtime);
};

/// Moves the features out of a table, which must outlive them because it names their rows in
/// messages. A table of two features keeps a copy, for a report to draw.
Features take_features(Table& table);

/// Returns the costs of the matrix file, or else of the options. Throws InputError.
CostMatrix settle_costs(const Classes& classes, const Sources& sources, const Options& options,
                        const Notes& notes);

/// Reads label cells against classes that are settled. If the sources have numbers, it also returns
/// each label's, as in Inputs::values. Throws InputError.
std::pair<std::vector<Label>, std::vector<double>> read_labels_like(LabelCells cells,
                                                                    const Classes& classes,
                                                                    const Sources& sources,
                                                                    bool decimal_commas,
                                                                    const Notes& notes);

/// Returns the edition of the reading rules for a command that is given this checkpoint. The file
/// holds fingerprints of its inputs as they were read, so its own rules apply, and the latest only
/// if there is no such file yet. Throws InputError if they are those of a later prospect.
Index reading_rules_for(const std::string& checkpoint);

/// Reads and checks the files. Throws InputError, also if the classes had to be guessed and their
/// order matters.
Inputs load_inputs(const Sources& sources, const Options& options, const Notes& notes);

/// Does the same for a pool that has been read or generated already.
Inputs load_inputs(Table pool, const Sources& sources, const Options& options, const Notes& notes);

/// Reads another table of the pool's features, and leaves it unscaled. Throws InputError.
Table read_other(const std::string& path, const Inputs& inputs, const TableOptions& columns,
                 const Notes& notes);

}  // namespace prospect
