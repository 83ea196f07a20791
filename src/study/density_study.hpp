// A density study compares active with passive sampling, in simulated worlds whose theta is known.
#pragma once

#include "density/setup.hpp"
#include "parallel/dispatcher.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect::density {

struct StudyOptions {
  Runs runs;
  Index queries = 30;
  Texts strategies = {"active", "passive"};
  std::vector<double> truth;      ///< The true theta. If empty, each run draws one from the prior.
  std::vector<Query> candidates;  ///< The queries to choose from, or empty for the model's own.
};

/// The curves have a row for each run and a column for each step, from 0 records on.
struct StudyResults {
  struct Curves {
    Matrix cost;  ///< What the decisions really cost.
    Matrix risk;  ///< What the learner expects them to cost.
    /// The first input of the record that led to the step, or NaN if the posterior ruled it out.
    Matrix x;
  };

  Texts strategies;
  std::vector<Curves> curves;
  Matrix bayes;  ///< Its one column holds the least possible cost of each run.

  void store(Document& document) const;
  static StudyResults load(const Document& document);
};

/// Makes the runs that the checkpoint lacks. All strategies meet the same worlds. Throws
/// InputError.
StudyResults run_study(const Setup& setup, const StudyOptions& study, Dispatcher& dispatcher);

}  // namespace prospect::density
