// The row whose label is expected to lower the targets' risk most (Fredlund 2011, chapter 4).
#include "core/values.hpp"
#include "lookahead/search.hpp"
#include "strategy/internals.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class ExpectedCost : public RiskStrategy {
 public:
  explicit ExpectedCost(const StrategySettings& settings)
      : update_(one_of<Update>(
            "update", settings.at("update"),
            {{"joint", Update::kJoint}, {"site", Update::kSite}, {"refit", Update::kRefit}})),
        loss_(one_of<Loss>("loss", settings.at("loss"),
                           {{"cost", Loss::kCost}, {"brier", Loss::kBrier}, {"log", Loss::kLog}})),
        search_(one_of<Search>("search", settings.at("search"),
                               {{"auto", Search::kExhaustive},
                                {"exhaustive", Search::kExhaustive},
                                {"reference", Search::kReference}})) {}

  [[nodiscard]] std::vector<double> mean_score(
      std::span<const Situation> situations) const override {
    std::vector<Outlook> outlooks;
    for (const Situation& one : situations)
      outlooks.push_back({problem(one), one.internals->belief.pool});
    return lookahead_scores(outlooks, situations[0].wanted, search_,
                            situations[0].internals->dispatcher);
  }

  [[nodiscard]] double present_risk(const Situation& situation) const override {
    const Lookahead now = problem(situation);
    return weighted_risk(now.criterion, now.targets, *now.weights,
                         *situation.internals->belief.targets);
  }

 private:
  [[nodiscard]] Lookahead problem(const Situation& situation) const {
    const Internals& in = *situation.internals;
    return {in.belief.model,
            in.candidates,
            in.targets,
            equal_weights(in.targets.size()),
            {situation.costs, loss_, update_}};
  }

  Update update_;
  Loss loss_;
  Search search_;
};

}  // namespace

StrategyInfo expected_cost_strategy() {
  return {"expected-cost",
          "the least expected risk after one more label",
          make_from_settings<ExpectedCost>,
          {{"update", "joint", "how an imagined label is applied: joint, site or refit"},
           {"loss", "cost", "what the lookahead minimises: cost, brier or log"},
           {"search", "auto", "auto, exhaustive, or reference (the slow plain code)"}}};
}

}  // namespace prospect
