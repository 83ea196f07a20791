// What every run of a Gaussian process classifier has in common, whatever its queries are.
#pragma once

#include "run/experiment.hpp"
#include "table/inputs.hpp"

namespace prospect {

struct AnswerOptions {
  /// "replay", "interactive", "command" or "stream". A replay hides the table's labels, and
  /// measures accuracy on them; the others start from them.
  std::string oracle;
  std::optional<double> threshold{};  ///< Answers are numbers, and positive from this up.
  std::vector<std::string> skip_labels{};
  bool new_classes = false;  ///< An answer that is no class yet becomes one.

  [[nodiscard]] bool replay() const { return oracle == "replay"; }
};

/// The class of a label that a run has accepted. A new one is added to both.
Index admit(const std::string& label, Classes& classes, Learner& learner);

/// Adds a query's parameters, which are features in the user's units, as a row. Returns its number.
Index add_point(const Query& query, const Scaling& scaling, Learner& learner);

/// The parameters of the queries that wait, a line each; and of those set aside, if they are
/// wanted.
Matrix points_of(const History& history, Index width, bool with_failed);

class LearnerExperiment : public Experiment {
 public:
  [[nodiscard]] Identity identity() const override;
  void start() override;
  void restore(const Document& stored, const History& history, Index learned) override;
  void store(Document& document, bool last) override;
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;
  void learn(Entry& entry) override;
  void rewind(const History& history, bool label) override;

  /// Until two classes are seen, the model's confidence means nothing.
  [[nodiscard]] bool may_stop() const override {
    return learner_.examples().distinct_classes() > 1;
  }
  [[nodiscard]] Index population() const override { return targets_; }

 protected:
  /// The inputs must outlive it, and have their fingerprint. Unless the learner has their pool, it
  /// has an empty one, which gets a row for each query. Throws InputError.
  LearnerExperiment(const Inputs& inputs, Learner learner, AnswerOptions options,
                    Dispatcher& dispatcher, Notes notes);

  /// The learner's row for a query, added if it must be. By default, add_point().
  virtual Index place(const Query& query, Learner& learner) const;

  /// Whether a stored query has the right shape.
  [[nodiscard]] virtual bool is_sound(const Query& query) const;

  /// A question with the model's figures.
  Question appraise(const Query& query, std::string name, std::string input,
                    std::vector<std::string> variables = {});

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const AnswerOptions& options() const { return options_; }
  [[nodiscard]] const Classes& classes() const { return classes_; }
  [[nodiscard]] const Strategy& strategy() const { return *strategy_; }
  [[nodiscard]] Dispatcher& dispatcher() const { return dispatcher_; }
  Learner& learner() { return learner_; }

 private:
  const Inputs& inputs_;
  Learner learner_;
  AnswerOptions options_;
  Dispatcher& dispatcher_;
  Notes notes_;
  Classes classes_;
  std::unique_ptr<Strategy> strategy_;
  bool makes_rows_;
  Index targets_ = 0;
};

}  // namespace prospect
