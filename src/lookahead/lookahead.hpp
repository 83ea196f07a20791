// The one-step lookahead. With r_x the present risk of target x and w_x its weight, candidate q has
//
//   gain(q)  = sum over x != q of w_x (r_x - E[r_x once q's label is known]),
//   score(q) = gain(q) + w_q r_q,        as a labelled row is no longer at risk,
//   risk(q)  = sum of w_x r_x - score(q).
//
// Ranking by the score never takes the difference of two large sums.
#pragma once

#include "lookahead/criterion.hpp"
#include "model/classifier.hpp"
#include "model/row_set.hpp"

namespace prospect {

/// All that the workers need to score the candidates. It is the context of the lookahead's jobs.
struct Lookahead {
  Shared<Mixture> model;
  RowSet candidates;
  RowSet targets;
  Criterion criterion;
  /// The targets' weights w_x, which sum to about 1. It is null if all are equal.
  Shared<Vector> weights{};

  /// Returns the lookahead of a classifier that has its marginals, at that classifier's costs.
  static Lookahead of(const Classifier& classifier, const RowSet& candidates, const RowSet& targets,
                      Criterion criterion = {});

  [[nodiscard]] double weight(Index target) const {
    return weights ? (*weights)[target] : 1 / static_cast<double>(targets.size());
  }

  [[nodiscard]] Index pairs() const { return candidates.size() * targets.size(); }

  /// Returns the same lookahead with only the candidates at these ascending positions.
  [[nodiscard]] Lookahead only(const Rows& positions) const;

  /// Returns the present weighted risk of the targets. Only the master has what that needs.
  [[nodiscard]] double risk() const;

  void fields(auto& archive) { archive(model, candidates, targets, criterion, weights); }
};

}  // namespace prospect
