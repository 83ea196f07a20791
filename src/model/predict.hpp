#pragma once

#include "gp/mixture.hpp"
#include "lookahead/criterion.hpp"
#include "lookahead/problem.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// The marginals of every row of `table`, computed on all ranks.
Marginals predict(Shared<Mixture> model, const SharedMatrix& table, Dispatcher& dispatcher,
                  const Earlier& earlier = {});

/// `targets` is null unless they are a table of their own. If the model is `before`'s after some
/// calls of with_site(), saying so saves most of the work.
Belief believe(Shared<Mixture> model, const SharedMatrix& pool, const SharedMatrix& targets,
               Dispatcher& dispatcher, const Belief* before = nullptr);

}  // namespace prospect
