// Where a run's labels come from.
#pragma once

#include "campaign/inputs.hpp"
#include "prospect/learn.hpp"

namespace prospect {

struct Question {
  Index row;
  Index step;  ///< The number that its label would have, from 1.
  double p;
  double risk;    ///< The present mean expected cost.
  double saving;  ///< How far the label is expected to lower that.
  bool can_undo;
};

struct Answer {
  enum class Kind {
    kLabel,
    kSkip,  ///< This row cannot be labelled.
    kUndo,  ///< Take back the last answer.
    kQuit,
  };

  Kind kind;
  std::string label{};  ///< One of the classes.
};

struct Oracle {
  std::string kind;                ///< Recorded in the checkpoint.
  std::vector<Observation> start;  ///< Labels known beforehand: in neither history nor budget.
  Rows unanswerable;               ///< Rows that must not be asked for.
  /// Hidden labels to measure accuracy against. No strategy or model sees them.
  std::vector<Observation> truth;
  std::function<Answer(const Question&)> ask;
};

/// Answers from the labels that the inputs have. They must outlive it.
Oracle replay_oracle(const Inputs& inputs);

}  // namespace prospect
