#pragma once

#include "gp/mixture.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect {

/// Returns the marginals of every row of `table`, computed on all ranks. It takes O(n^2 + n d) a
/// row for each component, or O(n d) if `earlier` holds the moments before the last few sites.
Marginals predict(Shared<Mixture> model, const SharedMatrix& table, Dispatcher& dispatcher,
                  const EarlierMoments& earlier = {});

}  // namespace prospect
