#pragma once

#include "run/learner_experiment.hpp"

namespace prospect {

/// A PoolExperiment is a run whose queries are rows of the inputs' table. A replay hides the
/// table's labels, and measures its accuracy on them; any other run starts from them.
///
/// For an audit, AnswerOptions::audit_share of the open rows is reserved at the start, so the
/// learner's choices cannot thin out the hard ones. They are asked for in a random order, among the
/// other queries.
class PoolExperiment : public LearnerExperiment {
 public:
  /// Moves the features out of the inputs. Throws InputError.
  PoolExperiment(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime);

  [[nodiscard]] FileKind kind() const override { return FileKind::kRun; }
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  void learn(Entry& entry) override;
  void rewind(const History& history, bool label) override;

 private:
  [[nodiscard]] bool is_sound(const Query& query) const override;

  /// Returns the table's labels that a replay has not given to the model.
  std::vector<Label> hidden_labels();

  Rows reserve_;                ///< The audit's rows, in the order of asking.
  std::vector<Label> audited_;  ///< The labels that the audit's rows have got so far.
};

/// Returns an oracle that answers from the inputs' labels. They must outlive it.
DirectOracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
