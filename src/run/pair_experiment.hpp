#pragma once

#include "run/learner_experiment.hpp"

namespace prospect {

/// Returns the Learner of pairs of the items, with no judgement yet. It takes their features.
Learner take_pair_learner(Inputs& items, const Runtime& runtime);

/// A PairExperiment is a run whose queries are pairs of items. The label is "a" if the first item
/// wins, and "b" if the second does.
class PairExperiment : public LearnerExperiment {
 public:
  /// The items' classes must be "b" and "a". `utilities` is empty unless the true ones are known.
  PairExperiment(Inputs& items, const std::vector<Answer>& judgements, Vector utilities,
                 const AnswerOptions& options, const Runtime& runtime)
      : LearnerExperiment(items, take_pair_learner(items, runtime), options, runtime.notes,
                          judgements),
        utilities_(std::move(utilities)) {}

  [[nodiscard]] FileKind kind() const override { return FileKind::kPairRun; }
  [[nodiscard]] Identity identity() const override;

  void store(Document& document, bool last) override;

  Question pose(const Entry& entry) override;

  /// The winner is given by its id, or without ids by its row. The words first, second, a and b
  /// serve too, unless they are some item's id.
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;

  /// Sets the entry's accuracy to the rank correlation with the true utilities, if they are known.
  void learn(Entry& entry) override;

  /// Returns an oracle that answers by the true utilities, and breaks a tie by a seeded draw. The
  /// experiment must outlive it.
  [[nodiscard]] DirectOracle replay_oracle() const;

 private:
  Vector estimated_utilities();

  [[nodiscard]] bool is_sound(const Query& query) const override;

  Vector utilities_;  ///< The items' true utilities, or empty if they are not known.
};

}  // namespace prospect
