// Choosing a batch at far less than the cost of a full search for each pick. The candidates are a
// few hundred rows and the targets a weighted sample, so the effect of the imagined answers need
// only be tracked on those rows: see gp/imagined.hpp.
#pragma once

#include "gp/imagined.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/fantasies.hpp"

namespace prospect {

/// Makes the picks of a batch one at a time, under binary classifiers. The strategy must have the
/// `marginal` or the `pairwise` trait.
class Shortlist {
 public:
  /// Returns the number of candidates that suits a batch of `count`.
  static Index size_for(Index count) { return std::max<Index>(384, 4 * count); }

  /// The request holds the real classifiers and the shortlisted candidates, and `wanted` is the
  /// most picks that will be made. What it refers to must outlive this. Answers to its pending rows
  /// are imagined here.
  Shortlist(const Acquisition& strategy, const ScoreRequest& request);

  /// Returns the next pick, with the earlier ones pending, or nothing if no candidate is left. With
  /// `distinct`, a candidate with the same features as an earlier pick is passed over.
  ///
  /// An answer seldom raises another row's score. So a lookahead scores again only the candidates
  /// that were best when last scored (lazy greedy selection, Minoux 1978), and fewer with each
  /// pick.
  std::optional<ScoredRow> next(bool distinct);

 private:
  /// The state of one classifier. Its rows are the candidates, the pending rows, and then its own
  /// sample of the targets.
  struct Member {
    ImaginedMixture imagined;
    Costs costs;
    Rows targets{};    ///< The positions of the sampled targets among those rows.
    Vector weights{};  ///< The weight of each sampled target.
    Rows selves{};     ///< Each candidate's index among the sampled targets, or -1.
  };

  /// Imagines an answer in each history for the rows at these positions.
  void await(const Rows& positions);
  /// Returns a marginal strategy's scores for some candidates, summed over the classifiers.
  [[nodiscard]] Vector marginal_scores(const Rows& positions) const;
  /// Returns the candidates' scores under one classifier, and adds its present risk to `risk`.
  [[nodiscard]] Vector lookahead_scores(const Member& member, const Rows& positions,
                                        double& risk) const;

  const Acquisition& strategy_;
  ScoreRequest request_;
  AnswerDraws draws_;
  std::vector<Member> members_;
  std::vector<double> scores_;  ///< Each candidate's latest score, or -infinity once it is out.
  Index picks_ = 0;
};

}  // namespace prospect
