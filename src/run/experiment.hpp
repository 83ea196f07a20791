#pragma once

#include "run/oracle.hpp"
#include "store/checkpoint.hpp"

namespace prospect {

/// What a run learns about, and what kind of query it asks: all that the loop does not know.
class Experiment {
 public:
  virtual ~Experiment() = default;

  /// Returns the `kind` attribute that is written to its checkpoints.
  [[nodiscard]] virtual FileKind kind() const = 0;
  [[nodiscard]] virtual Identity identity() const = 0;

  /// One of these two comes first. `learned` is the part of the history that the file's model has.
  virtual void start() = 0;
  virtual void restore(const Document& stored, const History& history, Index learned) = 0;

  /// With `last`, this start of the run is ending, and there is time for what only a report needs.
  virtual void store(Document& document, bool last) = 0;

  /// Is called whenever the checkpoint holds the present state, first after start() or restore().
  /// A run with no checkpoint calls it at the same moments.
  virtual void saved() {}

  /// Gives it a function that saves the run, which it may call while it chooses, answers or
  /// finishes.
  virtual void set_saver(const std::function<void()>& /*save*/) {}

  /// The next batch, given what is settled and what still waits. Empty if nothing is left to ask.
  virtual std::vector<Entry> choose(const History& history) = 0;

  virtual Question pose(const Entry& entry) = 0;

  /// The label that an answer stands for; empty if it says that there is none to be had. Throws
  /// InputError if it means nothing.
  [[nodiscard]] virtual std::optional<std::string> understand(const Entry& entry,
                                                              const std::string& answer) const = 0;

  /// Takes the entry's label in, and sets its figures.
  virtual void learn(Entry& entry) = 0;

  /// The history has lost entries or their answers; with `label`, the last one learned among them.
  virtual void rewind(const History& /*history*/, bool /*label*/) {}

  /// No more will be asked in this start of the run, and its last save follows.
  virtual void finish() {}

  /// Whether the model's own risk means enough for a stopping rule.
  [[nodiscard]] virtual bool may_stop() const { return true; }

  /// How many decisions a saving is counted over, unless the user says.
  [[nodiscard]] virtual Index population() const { return 1; }
};

}  // namespace prospect
