// The `density` commands share these options and their readers.
#pragma once

#include "cli/command.hpp"
#include "density/lookahead.hpp"
#include "density/posterior.hpp"
#include "table/reading.hpp"

namespace prospect {

/// Returns `own`, and then the groups of options that every `density` command has.
std::vector<OptionGroup> density_options(std::vector<OptionGroup> own);

/// Returns a line of help for each registered model.
std::string describe_models();

density::Setup read_setup(const Arguments& arguments);

/// Returns the queries of --candidates, or none if it is not given.
std::vector<density::Query> read_candidates(const Arguments& arguments, const Reading& reading,
                                            const density::Setup& setup);

/// Returns the posterior of the chosen model, given any --records.
density::Posterior read_posterior(const Context& context, const Reading& reading);

/// Notes the posterior's moments and the decision rule, and warns if the particles are too few.
void summarise(const density::Posterior& posterior, const density::Lookahead& lookahead,
               Console& console);

}  // namespace prospect
