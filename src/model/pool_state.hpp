// The state of learning at one step, and the sets of rows that follow from it.
#pragma once

#include "base/labels.hpp"
#include "strategy/acquisition.hpp"

namespace prospect {

/// One class against the rest. Two classes need only one such; more have one each.
struct Classifier {
  Index positive = 1;
  Costs costs;
  Belief belief;
};

using Classifiers = std::vector<Classifier>;

/// A model for each classifier.
using Models = std::vector<Shared<Mixture>>;

/// Each class's probability, from each classifier's p; scaled to sum to 1.
Vector class_probabilities(const Vector& p);

/// Likewise, at a row of the pool or of the targets.
Vector class_probabilities(const Classifiers& classifiers, Index row,
                           Shared<Marginals> Belief::*table = &Belief::pool);

struct Step {
  SharedMatrix pool;
  CostMatrix costs{};
  Classifiers classifiers{};
  std::vector<Label> labels{};
  Rows waiting{};   ///< Asked for, and not yet answered.
  Rows excluded{};  ///< Rows that cannot be labelled. They are still targets.
  std::uint64_t seed = 0;
  SharedMatrix targets{};  ///< Null if they are the pool's unlabelled rows.
  bool learned = false;    ///< Whether the hyperparameters come from the labels.
  Notes notes = [](const std::string&) {};
};

/// The probability of the positive class; of many, that of the decision.
double shown_probability(const Step& step, Index row);

/// The rows with no label, ascending.
Rows unlabelled_rows(const Step& step);

/// Those of them that are neither waiting nor excluded.
Rows candidate_rows(const Step& step);

/// The rows whose risk counts now.
RowSet target_rows(const Step& step);

/// Their mean expected cost; 0 if there are none.
double present_cost(const Step& step);

/// How far the label of `row` is expected to lower that, whichever strategy chose it.
double expected_saving(const Step& step, Index row, Dispatcher& dispatcher);

}  // namespace prospect
