// A run whose queries are pairs of items. The label is "a" if the first wins, and else "b".
#pragma once

#include "run/learner_experiment.hpp"
#include "space/pairs.hpp"

namespace prospect {

class PairExperiment : public LearnerExperiment {
 public:
  static constexpr const char* kKind = "compare run";

  /// The items' classes must be "b" and "a". `utilities` is empty unless the true ones are known.
  PairExperiment(const Inputs& items, std::vector<Judgement> known, Vector utilities,
                 const AnswerOptions& options, Dispatcher& dispatcher, const Notes& notes);

  [[nodiscard]] std::string kind() const override { return kKind; }
  [[nodiscard]] Identity identity() const override;
  void start() override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;

  /// The winner is given by its id, or without ids by its row. The words first, second, a and b
  /// serve too, unless they are some item's id.
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;

  /// The entry's accuracy is the rank correlation with the true utilities.
  void learn(Entry& entry) override;

  /// Answers by those; a tie is a seeded toss. The experiment must outlive it.
  [[nodiscard]] DirectOracle replay_oracle() const;

 private:
  Vector estimated_utilities();
  Index place(const Query& query, Learner& learner) const override;
  [[nodiscard]] bool is_sound(const Query& query) const override;

  std::vector<Judgement> known_;
  Vector utilities_;
};

}  // namespace prospect
