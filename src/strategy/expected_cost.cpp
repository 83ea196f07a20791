// The row whose label is expected to lower the targets' risk most (Fredlund 2011, chapter 4).
#include <fmt/core.h>

#include "base/option_values.hpp"
#include "lookahead/search.hpp"
#include "prospect/error.hpp"
#include "strategy/acquisition.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class ExpectedCost : public RiskStrategy, public Smooth {
 public:
  explicit ExpectedCost(const StrategySettings& settings)
      : update_(one_of<Update>(
            "update", settings.at("update"),
            {{"joint", Update::kJoint}, {"site", Update::kSite}, {"refit", Update::kRefit}})),
        loss_(one_of<Loss>("loss", settings.at("loss"),
                           {{"cost", Loss::kCost}, {"brier", Loss::kBrier}, {"log", Loss::kLog}})),
        search_(one_of<Search>("search", settings.at("search"),
                               {{"auto", Search::kAuto},
                                {"exhaustive", Search::kExhaustive},
                                {"race", Search::kRace},
                                {"reference", Search::kReference}})),
        locality_(finite_number("local", settings.at("local"))) {
    if (locality_ >= 0 && locality_ < 1) return;
    throw InputError(fmt::format("--local is {}; give a correlation from 0 to under 1", locality_));
  }

  [[nodiscard]] std::vector<double> mean_score(
      std::span<const Situation> situations) const override {
    std::vector<Outlook> outlooks;
    for (const Situation& one : situations) outlooks.push_back(outlook(one));
    const Situation& first = situations[0];
    if (search_ == Search::kAuto && will_race(outlooks, first.wanted, search_)) {
      first.internals->notes(
          "the pool is large, so candidates race on samples of the targets and only the winners "
          "are scored in full; --search exhaustive is certain of the best row, and slower");
    }
    return lookahead_scores(outlooks, first.wanted, search_, first.internals->dispatcher,
                            first.seed);
  }

  [[nodiscard]] double present_risk(const Situation& situation) const override {
    return outlook(situation).risk();
  }

  [[nodiscard]] Aim aim() const override { return {.loss = loss_}; }

 private:
  [[nodiscard]] Outlook outlook(const Situation& situation) const {
    const Internals& in = *situation.internals;
    return {in.belief, in.candidates, in.targets, {situation.costs, loss_, update_, locality_}};
  }

  Update update_;
  Loss loss_;
  Search search_;
  double locality_;
};

}  // namespace

StrategyInfo expected_cost_strategy() {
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
