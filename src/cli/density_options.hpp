// What the `density` commands have in common.
#pragma once

#include "cli/command.hpp"
#include "density/lookahead.hpp"
#include "density/posterior.hpp"

namespace prospect {

/// `own`, then the groups of options that all of them have.
std::vector<OptionGroup> density_options(std::vector<OptionGroup> own);

/// The registered models, a line each.
std::string describe_models();

density::Setup read_setup(const Arguments& arguments);

/// Those of --candidates, or none.
std::vector<density::Query> read_candidates(const Arguments& arguments,
                                            const density::Setup& setup);

/// After any --records.
density::Posterior read_posterior(const Context& context);

/// Notes the posterior's moments and the decision rule.
void summarise(const density::Posterior& posterior, const density::Lookahead& lookahead,
               Console& console);

}  // namespace prospect
