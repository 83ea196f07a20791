// A study makes paired runs of several strategies, spread over ranks and threads.
#pragma once

#include "model/tune.hpp"
#include "parallel/dispatcher.hpp"
#include "store/checkpoint.hpp"
#include "study/design.hpp"
#include "study/results.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {

struct StudyOptions {
  /// The strategies, spelt as StrategySpec writes them. "random" is added if it is absent.
  std::vector<std::string> strategies;
  Runs runs;
  Index queries = 50;
  /// If set, hyperparameters are tuned once on labels that no run has bought.
  std::optional<TuneOptions> hindsight;

  std::optional<double> target_accuracy;  ///< It is only recorded, for the report.
  std::string source;                     ///< The table's name, which is only recorded.
};

/// Makes the runs that the checkpoint lacks, so more runs extend it. Throws InputError.
StudyResults run_study(const Design& design, Options options, StudyOptions study,
                       Dispatcher& dispatcher, const Notes& notes);

}  // namespace prospect
