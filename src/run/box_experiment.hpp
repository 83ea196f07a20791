#pragma once

#include "run/learner_experiment.hpp"

namespace prospect {

/// A BoxExperiment is a run whose queries are any points within the inputs' bounds.
class BoxExperiment : public LearnerExperiment {
 public:
  /// Moves the features out of the inputs. Throws InputError.
  BoxExperiment(Inputs& inputs, const AnswerOptions& options, const Runtime& runtime)
      : LearnerExperiment(inputs, inputs.take_learner(runtime), options, runtime.notes) {}

  [[nodiscard]] FileKind kind() const override { return FileKind::kBoxRun; }
  [[nodiscard]] Identity identity() const override;
  void store(Document& document, bool last) override;
  Question pose(const Entry& entry) override;

 private:
  [[nodiscard]] bool is_sound(const Query& query) const override {
    return std::ssize(query.point) == inputs().bounds->size();
  }
};

}  // namespace prospect
