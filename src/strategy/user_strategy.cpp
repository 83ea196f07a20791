// Adapts a Strategy of the public interface to an Acquisition. Each classifier becomes a Situation.
#include "strategy/registry.hpp"

namespace prospect {
namespace {

class UserStrategy : public PerClassifier {
 public:
  explicit UserStrategy(std::unique_ptr<Strategy> strategy) : strategy_(std::move(strategy)) {}

 private:
  [[nodiscard]] std::vector<double> score_under(const ScoreRequest& request,
                                                const Classifier& classifier) const override {
    const PoolState& state = request.state;
    const Rows labelled = rows_of(state.labels);
    std::vector<int> labels;
    labels.reserve(labelled.size());
    for (const Label& label : state.labels)
      labels.push_back(label.value == classifier.positive ? 1 : 0);
    return strategy_->score({.features = span_of(*state.pool),
                             .feature_count = state.pool->cols(),
                             .labelled = labelled,
                             .labels = labels,
                             .waiting = request.pending,
                             .candidates = *request.candidates.rows,
                             .p = span_of(classifier.pool->p),
                             .latent_mean = span_of(classifier.pool->mean),
                             .latent_variance = span_of(classifier.pool->variance),
                             .costs = classifier.costs,
                             .seed = request.seed,
                             .wanted = request.wanted});
  }

  std::unique_ptr<Strategy> strategy_;
};

}  // namespace

StrategyEntry entry_for(StrategyInfo info) {
  StrategyEntry entry{std::move(info.name), std::move(info.help), {}, std::move(info.parameters)};
  if (info.make) {
    entry.make = [make = std::move(info.make)](const Settings& settings) {
      return std::make_unique<UserStrategy>(make(settings));
    };
  }
  return entry;
}

void register_strategy(StrategyInfo info) { StrategySpec::add(entry_for(std::move(info))); }

}  // namespace prospect
