#pragma once

#include "base/fingerprint.hpp"
#include "run/oracle.hpp"
#include "store/checkpoint.hpp"

namespace prospect {

/// Returns the fingerprint of a list of numbers, for an Identity. It is "" if there are none.
inline std::string fingerprint_of(const std::vector<double>& values) {
  return values.empty()
             ? ""
             : fingerprint(Eigen::Map<const Matrix>(values.data(), std::ssize(values), 1));
}

/// An Experiment is all of a run that the label loop does not know: what it learns about, and what
/// kind of query it asks.
class Experiment {
 public:
  virtual ~Experiment() = default;

  /// Returns the `kind` attribute that is written to its checkpoints.
  [[nodiscard]] virtual FileKind kind() const = 0;

  /// Returns the options and inputs that a checkpoint must agree with if it is to be resumed.
  [[nodiscard]] virtual Identity identity() const = 0;

  /// The loop calls one of these two before it asks or saves anything. The stored model has taken
  /// in the first `learned` entries of the history.
  virtual void start() = 0;
  virtual void restore(const Document& stored, const History& history, Index learned) = 0;

  /// The loop calls this after restore(). It rewrites any entries that mean something else under
  /// the present options, such as numbers under another threshold.
  virtual void revise(const Document& /*stored*/, History& /*history*/) {}

  /// Adds the experiment's state to a checkpoint. With `last`, this start of the run is ending, and
  /// there is time for what only a report needs.
  virtual void store(Document& document, bool last) = 0;

  /// The loop calls this whenever the checkpoint holds the present state, first after start() or
  /// restore(). A run with no checkpoint calls it at the same moments.
  virtual void saved() {}

  /// Gives the experiment a function that saves the run, which it may call while it chooses,
  /// answers or finishes.
  virtual void set_saver(const std::function<void()>& /*save*/) {}

  /// Returns the next batch, given what is settled and what still waits. It is empty if nothing is
  /// left to ask.
  virtual std::vector<Entry> choose(const History& history) = 0;

  /// Returns the question that puts the entry's query to an oracle.
  virtual Question pose(const Entry& entry) = 0;

  /// Returns the label that an answer stands for, or nothing if the answer says that there is none
  /// to be had. Throws InputError if the answer cannot be understood.
  [[nodiscard]] virtual std::optional<std::string> understand(const Entry& entry,
                                                              const std::string& answer) const = 0;

  /// Returns the number that the model is to learn from an answer, or NaN if there is none. The
  /// answer has passed understand().
  [[nodiscard]] virtual double value_of(const std::string& /*answer*/) const {
    return Entry::kUnknown;
  }

  /// Takes the entry's label in, and sets its figures.
  virtual void learn(Entry& entry) = 0;

  /// The loop calls this when the history has lost entries or their answers: once for each lost
  /// label with `label` set, or else once without it. With `label`, the last label learned must be
  /// forgotten.
  virtual void rewind(const History& /*history*/, bool /*label*/) {}

  /// The loop calls this when no more will be asked in this start of the run, before its last save.
  /// It is left out after a signal, a time limit, a full disk or a broken oracle.
  virtual void finish() {}

  /// Returns whether the model's own risk means enough for a stopping rule.
  [[nodiscard]] virtual bool may_stop() const { return true; }

  /// Returns how many decisions a saving is counted over, unless the user gives --population.
  [[nodiscard]] virtual Index population() const { return 1; }
};

}  // namespace prospect
