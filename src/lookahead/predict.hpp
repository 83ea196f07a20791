#pragma once

#include "gp/mixture.hpp"
#include "lookahead/criterion.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// The marginals of every row of `table`, computed on all ranks.
Marginals predict(Shared<Mixture> model, const Shared<Matrix>& table, Dispatcher& dispatcher);

/// Whether "positive" is the decision of least expected cost for a row.
inline bool decide(const Costs& costs, const Marginals& marginals, Index row) {
  return margin(costs, marginals.p[row], marginals.not_p[row]) >= 0;
}

}  // namespace prospect
