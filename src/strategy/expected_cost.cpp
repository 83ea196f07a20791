// The row whose label is expected to lower the targets' risk most (Fredlund 2011, chapter 4).
#include <fmt/format.h>

#include "base/option_values.hpp"
#include "lookahead/search.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

Criterion criterion_of(const Settings& settings) {
  Criterion criterion;
  criterion.update = one_of<Update>(
      "update", settings.at("update"),
      {{"joint", Update::kJoint}, {"site", Update::kSite}, {"refit", Update::kRefit}});
  criterion.loss =
      one_of<Loss>("loss", settings.at("loss"),
                   {{"cost", Loss::kCost}, {"brier", Loss::kBrier}, {"log", Loss::kLog}});
  criterion.locality = finite_number("local", settings.at("local"));
  if (criterion.locality >= 0 && criterion.locality < 1) return criterion;
  throw InputError(
      fmt::format("--local is {}; give a correlation from 0 to under 1", criterion.locality));
}

class ExpectedCost : public Acquisition {
 public:
  explicit ExpectedCost(const Settings& settings)
      : Acquisition(
            {.lowers_risk = true, .smooth = SmoothObjective{.loss = criterion_of(settings).loss}}),
        criterion_(criterion_of(settings)),
        search_(one_of<Search>("search", settings.at("search"),
                               {{"auto", Search::kAuto},
                                {"exhaustive", Search::kExhaustive},
                                {"race", Search::kRace},
                                {"reference", Search::kReference}})) {}

  /// The classifiers are searched together, so only a few candidates need exact scores.
  [[nodiscard]] std::vector<double> score(const ScoreRequest& request) const override {
    std::vector<Lookahead> problems;
    for (const Classifier& one : request.classifiers) problems.push_back(lookahead(request, one));
    if (search_ == Search::kAuto && will_race(problems, request.wanted, search_)) {
      request.state.notes(
          "the pool is large, so candidates race on samples of the targets and only the winners "
          "are scored in full; --search exhaustive is certain of the best row, and slower");
    }
    return lookahead_scores(problems, request.wanted, search_, request.dispatcher, request.seed);
  }

  [[nodiscard]] double present_risk(const ScoreRequest& request,
                                    const Classifier& classifier) const override {
    return lookahead(request, classifier).risk();
  }

 private:
  [[nodiscard]] Lookahead lookahead(const ScoreRequest& request, const Classifier& one) const {
    return Lookahead::of(one, request.candidates, request.targets, criterion_);
  }

  Criterion criterion_;
  Search search_;
};

}  // namespace

StrategyEntry expected_cost_strategy() {
  return {
      "expected-cost",
      "the least expected risk after one more label",
      make_from_settings<ExpectedCost>,
      {{"update", "joint", "how an imagined label is applied: joint, site or refit"},
       {"loss", "cost", "what the lookahead minimises: cost, brier or log"},
       {"search", "auto",
        "exhaustive, race, auto (race if the pool is large), or reference (the slow plain code)"},
       {"local", "0", "ignore the targets and labels of less prior correlation with a candidate"}}};
}

}  // namespace prospect
