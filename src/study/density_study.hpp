// Simulated query-density runs, active against passive, in worlds whose theta is known.
#pragma once

#include "density/setup.hpp"
#include "parallel/dispatcher.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect::density {

struct StudyOptions {
  Runs runs;
  Index queries = 30;
  Texts strategies = {"active", "passive"};
  std::vector<double> truth;      ///< If empty, each run draws its own from the prior.
  std::vector<Query> candidates;  ///< If empty, the model's own.
};

/// Matrices have a row for each run and a column for each step, from 0 records on.
struct StudyResults {
  struct Curves {
    Matrix cost;  ///< What the decisions really cost.
    Matrix risk;  ///< What the learner expects them to.
    Matrix x;  ///< The first input of the record that led to this step; NaN if it was impossible.
  };

  Texts strategies;
  std::vector<Curves> curves;
  Matrix bayes;  ///< One column: the least cost there is.

  void store(Document& document) const;
  static StudyResults load(const Document& document);
};

/// All strategies meet the same worlds. Throws InputError.
StudyResults run_study(const Setup& setup, const StudyOptions& study, Dispatcher& dispatcher);

}  // namespace prospect::density
