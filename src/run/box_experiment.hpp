// Queries that may be any point within the bounds. Each is chosen as a row would be, from a small
// pool that is made for the purpose: Sobol points, some targets, and the best of those after a
// climb.
#pragma once

#include "run/learner_experiment.hpp"

namespace prospect {

struct Proposal {
  Vector point;  ///< In the user's units.
  Suggestion suggestion;
  Vector p;  ///< Of each class.
};

/// A batch. `learner` is the inputs' point_learner(), and `waiting` has a point on each line. A
/// point is never proposed twice, so a box of integers can be used up.
std::vector<Proposal> propose(const Inputs& inputs, const Strategy& strategy, Learner learner,
                              const Matrix& waiting, Dispatcher& dispatcher);

class BoxExperiment : public LearnerExperiment {
 public:
  static constexpr const char* kKind = "anywhere run";

  BoxExperiment(const Inputs& inputs, const AnswerOptions& options, Dispatcher& dispatcher,
                const Notes& notes)
      : LearnerExperiment(inputs, inputs.point_learner(dispatcher, notes), options, dispatcher,
                          notes) {}

  [[nodiscard]] std::string kind() const override { return kKind; }
  [[nodiscard]] Identity identity() const override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
};

/// What such a run's checkpoint needs to be read with no other file.
Scaling load_scaling(const Document& document, const Bounds& bounds);

}  // namespace prospect
