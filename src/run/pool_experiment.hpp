// A run whose queries are rows of a pool.
#pragma once

#include "report/picture.hpp"
#include "run/learner_experiment.hpp"

namespace prospect {

class PoolExperiment : public LearnerExperiment {
 public:
  PoolExperiment(const Inputs& inputs, const AnswerOptions& options, Dispatcher& dispatcher,
                 const Notes& notes);

  [[nodiscard]] std::string kind() const override { return "run"; }
  void start() override;
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  void learn(Entry& entry) override;
  void rewind(const History& history, bool label) override;

 private:
  Index place(const Query& query, Learner& /*learner*/) const override { return query.rows[0]; }
  [[nodiscard]] bool is_sound(const Query& query) const override;

  Rows unanswerable_;
  std::optional<Picture> picture_;
};

/// Answers from the labels that the inputs have. They must outlive it.
DirectOracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
