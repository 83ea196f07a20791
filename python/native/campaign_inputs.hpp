// These turn a campaign's arguments into its inputs and its experiment.
#pragma once

#include "cli/command.hpp"
#include "run/learner_experiment.hpp"

namespace prospect::python {

/// Reads the tables. A `stored` run gives the bounds, the costs and a pool's first labels, so that
/// the caller need not keep them.
Inputs read_campaign_inputs(FileKind kind, const Context& context,
                            const std::optional<Document>& stored);

/// Returns --budget, or the largest Index if it was not given.
Index campaign_budget(const Arguments& arguments);

/// Returns the experiment of that kind. It takes the features from the inputs, which must outlive
/// it.
std::unique_ptr<LearnerExperiment> make_experiment(FileKind kind, const Arguments& arguments,
                                                   Inputs& inputs, const Runtime& runtime);

}  // namespace prospect::python
