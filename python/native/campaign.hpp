// A run whose label loop is the caller's own. It keeps the history that the program's loop keeps,
// and writes the same checkpoint, so a campaign can move between the two.
#pragma once

#include "cli/command.hpp"
#include "run/learner_experiment.hpp"
#include "table/saved_model.hpp"

namespace prospect::python {

/// Each member function throws InputError at bad input, and then leaves the campaign as it was.
class Campaign {
 public:
  /// The arguments are those of the command that makes this kind of run. With --checkpoint, the
  /// campaign goes on from that file. `excluded` holds further rows that cannot be labelled.
  Campaign(FileKind kind, const Context& context, const Rows& excluded, const Runtime& runtime);
  Campaign(const Campaign&) = delete;
  Campaign& operator=(const Campaign&) = delete;

  /// Chooses `count` queries, by default a batch, and makes them pending.
  std::vector<Pick> ask(std::optional<Index> count);

  /// Decides on each row of the table that the context's operand names, and returns those accepted.
  std::vector<Pick> offer(const Context& context);

  /// Takes in an answer to each query, spelt as an oracle would print it, with one fit.
  void tell(const std::vector<Query>& queries, const Texts& answers);

  /// Gives up on the queries. The model avoids others like them if the oracle `crashed`.
  void set_aside(const std::vector<Query>& queries, bool crashed);

  /// Sets aside a uniform sample of the rows that could still be asked for, and returns it.
  Rows draw_audit(Index size);

  /// Replaces the pending queries.
  void set_pending(const std::vector<Query>& queries);

  /// Takes back the last answer that was told, whose query is then the first that is pending.
  void undo();

  /// Returns the share of positives, and records it in the history.
  Share share();

  [[nodiscard]] SavedModel model() const;

  /// Writes a checkpoint, and keeps its previous version. It refuses a file that a job is writing,
  /// or whose answers would be lost. `keywords` is stored as it is. `for_report` adds what only
  /// `prospect report` needs, as at the end of a run.
  void save(const std::string& path, const std::string& keywords, bool for_report);

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const History& history() const { return history_; }
  [[nodiscard]] const Classes& classes() const { return experiment_->classes(); }
  [[nodiscard]] const Learner& learner() const { return experiment_->learner(); }

 private:
  void resume(const Document& stored, const std::string& path);

  /// Returns the query as the history has it: a pair with its lower row first, and a row of a
  /// stream with its features.
  [[nodiscard]] Query canonical(Query query) const;

  /// Removes the query's pending or skipped entry from the history, and returns it as a pending
  /// one. If there is none, it returns a new entry.
  static Entry take_entry(const Query& query, History& history);

  /// Replaces the history, and tells the learner which queries are pending and which are skipped.
  /// If the learner refuses them, nothing changes.
  void set_history(History history);

  /// Returns the last entry with a label, or null.
  Entry* last_label();

  FileKind kind_;
  Arguments arguments_;
  Inputs inputs_;
  std::vector<std::size_t> row_keys_;  ///< A hash of each row's features, for finding repeats.
  Index default_model_version_;
  std::string oracle_;  ///< The kind of oracle with which the program may resume the checkpoint.
  std::unique_ptr<LearnerExperiment> experiment_;
  History history_;
  History undone_;  ///< The answers that were taken back, which a file may still hold.
};

}  // namespace prospect::python
