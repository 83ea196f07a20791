// A LearnerExperiment makes the label loop a client of the Learner. The loop's history is the
// record of what is pending and what was set aside, and the Learner is told both before each
// choice.
#pragma once

#include "run/experiment.hpp"
#include "table/inputs.hpp"

namespace prospect {

/// An OracleKind says where a run's labels come from.
enum class OracleKind {
  kReplay,  ///< The table's own labels are hidden until they are asked for.
  kInteractive,
  kCommand,
  kStream,  ///< The labels come in the stream itself.
};

/// Returns the name that checkpoints record, which for the first two is also the option's.
constexpr std::string_view name_of(OracleKind kind) {
  return std::array{"replay", "interactive", "command", "stream"}.at(
      static_cast<std::size_t>(kind));
}

/// These options say how an oracle's replies become labels, and what is established from those.
struct AnswerOptions {
  OracleKind oracle;
  std::optional<double> threshold{};  ///< If set, replies are numbers, and positive from this up.
  std::vector<std::string> skip_labels{};  ///< The replies that mean that there is no label.
  bool new_classes = false;                ///< If set, a reply that is no class yet becomes one.
  static constexpr double kUsualConfidence = 0.95;
  double confidence = kUsualConfidence;  ///< The level of the recall and the audit's intervals.
  double audit_share = 0;                ///< This share of a pool's queries is drawn for an audit.

  [[nodiscard]] bool replay() const { return oracle == OracleKind::kReplay; }
};

/// Returns the class of a label that a run has accepted. A new one is added to `classes` and
/// `learner`.
Index admit(const std::string& label, Classes& classes, Learner& learner);

/// Throws InputError unless a run can take another threshold: each label must have a finite number,
/// or stand for a crash while the positive side stays. `values` are those of the stored model.
void require_only_numbers(const std::vector<double>& values, const History& history,
                          bool same_side);

/// Returns a labelled entry as the answer of this class, with any number that it has.
Answer answer_of(const Entry& entry, Index label);

/// A LearnerExperiment is what every run of a Learner has in common, whatever its queries are.
class LearnerExperiment : public Experiment {
 public:
  [[nodiscard]] Identity identity() const override;
  void start() override { learner_.tell(known_); }
  void restore(const Document& stored, const History& history, Index learned) override;
  void revise(const Document& stored, History& history) override;
  void store(Document& document, bool last) override;
  std::vector<Entry> choose(const History& history) override;
  [[nodiscard]] std::optional<std::string> understand(const Entry& entry,
                                                      const std::string& answer) const override;
  [[nodiscard]] double value_of(const std::string& answer) const override;
  void learn(Entry& entry) override;
  void rewind(const History& history, bool label) override;
  [[nodiscard]] bool may_stop() const override { return learner_.risk_is_informed(); }
  [[nodiscard]] Index population() const override { return learner_.targets(); }

  // The rest is also for a caller that takes the place of the label loop.

  Learner& learner() { return learner_; }

  /// Returns the inputs' classes, and then any that answers have added.
  [[nodiscard]] const Classes& classes() const { return classes_; }

  /// Tells the learner which of the history's queries are pending, and which were set aside.
  void share_open_queries(const History& history);

  /// Takes in all of the entries' labels with one fit, or none of them. It sets no figures.
  void learn_together(std::span<const Entry> entries);

  /// Sets the figures that the model has after an entry.
  void set_figures(Entry& entry) const;

 protected:
  /// The learner is of the inputs' problem, and `known` holds any answers that a new run starts
  /// from besides its labels. The inputs must have their fingerprints, and outlive the experiment.
  LearnerExperiment(const Inputs& inputs, Learner learner, AnswerOptions options, Notes notes,
                    std::vector<Answer> known = {});

  /// Returns whether a stored query has the shape of this experiment's.
  [[nodiscard]] virtual bool is_sound(const Query& query) const = 0;

  /// Returns an entry for each of the learner's next `count` picks.
  std::vector<Entry> ask(const History& history, Index count);

  /// Returns the class of a labelled entry under the present options, if it has a known one.
  [[nodiscard]] std::optional<Index> class_of(const Entry& entry) const;

  /// Returns a question with the model's figures for the query.
  Question appraise(const Query& query, std::string name, std::string input,
                    std::vector<std::string> variables = {});

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] const AnswerOptions& options() const { return options_; }
  [[nodiscard]] const std::vector<Answer>& known() const { return known_; }
  [[nodiscard]] const Notes& notes() const { return notes_; }

 private:
  const Inputs& inputs_;
  Learner learner_;
  AnswerOptions options_;
  Notes notes_;
  std::vector<Answer> known_;
  /// The number of the learner's first answers, which the run started from and did not buy.
  std::size_t initial_answers_ = learner_.answers().size() + known_.size();
  Classes classes_;
  std::optional<Numbers> numbers_;  ///< It is set if the oracle answers with numbers.
};

}  // namespace prospect
