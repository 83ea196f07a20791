// A run whose queries are rows of a pool.
#pragma once

#include "campaign/inputs.hpp"
#include "campaign/learner.hpp"
#include "campaign/picture.hpp"
#include "campaign/subject.hpp"

namespace prospect {

struct PoolOptions {
  /// "replay", "interactive" or "command". A replay hides the table's labels, and measures accuracy
  /// on them; the others start from them.
  std::string oracle;
  std::optional<double> threshold{};  ///< Answers are numbers, and positive from this up.
  std::vector<std::string> skip_labels{};

  [[nodiscard]] bool replay() const { return oracle == "replay"; }
};

class PoolSubject : public Subject {
 public:
  /// The inputs must outlive it, and have their fingerprint. Throws InputError.
  PoolSubject(const Inputs& inputs, PoolOptions options, Dispatcher& dispatcher,
              const Notes& notes);

  [[nodiscard]] std::string kind() const override { return "run"; }
  [[nodiscard]] Identity identity() const override;
  void start() override;
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  Question pose(const Entry& entry) override;
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;
  void learn(Entry& entry) override;
  void rewind(const History& history, bool label) override;

  /// Until both classes are seen, the model's confidence means nothing.
  [[nodiscard]] bool may_stop() const override { return learner_.labelled().has_both_classes(); }
  [[nodiscard]] Index population() const override { return targets_; }

 private:
  [[nodiscard]] double accuracy(const Step& step) const;

  const Inputs& inputs_;
  PoolOptions options_;
  Dispatcher& dispatcher_;
  std::unique_ptr<Strategy> strategy_;
  Learner learner_;
  Rows unanswerable_;
  Index targets_ = 0;
  std::optional<Picture> picture_;
};

/// Answers from the labels that the inputs have. They must outlive it.
DirectOracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
