#pragma once

#include "run/learner_experiment.hpp"

namespace prospect {

/// A PoolExperiment is a run whose queries are rows of the inputs' table. A replay hides the
/// table's labels, and measures its accuracy on them; any other run starts from them.
class PoolExperiment : public LearnerExperiment {
 public:
  /// It takes the features from the inputs. Throws InputError.
  PoolExperiment(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime);

  [[nodiscard]] FileKind kind() const override { return FileKind::kRun; }
  Question pose(const Entry& entry) override;
  void learn(Entry& entry) override;

 private:
  [[nodiscard]] bool is_sound(const Query& query) const override;
};

/// Returns an oracle that answers from the inputs' labels. They must outlive it.
DirectOracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
