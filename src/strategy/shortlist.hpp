// Picks that cost far less than a query each. The candidates are a few hundred rows and the targets
// a weighted sample, so that the imagined answers can be held for just those: see gp/imagined.hpp.
#pragma once

#include "gp/imagined.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/fantasies.hpp"

namespace prospect {

class Shortlist {
 public:
  /// Returns the number of candidates that suits a batch of `count`.
  static Index size_for(Index count) { return std::max<Index>(384, 4 * count); }

  /// The request holds the real classifiers and the shortlisted candidates, and `wanted` is the
  /// most picks that will be made. What it refers to must outlive this. Answers to its pending rows
  /// are imagined here.
  Shortlist(const Acquisition& strategy, const ScoreRequest& request);

  /// Returns the next pick, with the earlier ones pending; or nothing if no candidate is left. With
  /// `distinct`, a candidate that equals an earlier pick does not count.
  ///
  /// An answer seldom raises another row's score. So only the candidates that were best when last
  /// scored are scored again (Minoux 1978), and fewer with each pick.
  std::optional<ScoredRow> next(bool distinct);

 private:
  /// One classifier. Its rows are the candidates, the pending rows, and then its own targets.
  struct Member {
    ImaginedMixture imagined;
    Costs costs;
    Rows targets{};  ///< Their positions among the rows.
    Vector weights{};
    Rows selves{};  ///< The target that each candidate is itself, or -1.
  };

  void await(const Rows& positions);
  [[nodiscard]] Vector marginal_scores(const Rows& positions) const;
  /// Returns the candidates' scores under one classifier, and adds its present risk to `risk`.
  [[nodiscard]] Vector lookahead_scores(const Member& member, const Rows& positions,
                                        double& risk) const;

  const Acquisition& strategy_;
  ScoreRequest request_;
  AnswerDraws draws_;
  std::vector<Member> members_;
  std::vector<double> scores_;  ///< Each candidate's latest, or -infinity once it is out.
  Index picks_ = 0;
};

}  // namespace prospect
