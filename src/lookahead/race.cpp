#include "lookahead/race.hpp"

#include "base/random.hpp"
#include "lookahead/pair_sums.hpp"
#include "numerics/ranking.hpp"

namespace prospect {
namespace {

// docs/performance.md has the loss at these settings.
constexpr Index kFirstSample = 512;
constexpr Index kSampleGrowth = 3;
constexpr Index kKeepOneIn = 4;
constexpr Index kLargestSample = 40'000;  ///< Its error is far below the gaps that matter.

}  // namespace

Rows race(const Vector& own, Index count, Index targets, const GainEstimates& estimates) {
  Rows running = consecutive(own.size());
  Vector gains = Vector::Zero(own.size());  // The mean over the rounds, by their sizes.
  Index drawn = 0;
  for (Index sample = kFirstSample; std::ssize(running) > count; sample *= kSampleGrowth) {
    const bool whole = sample >= targets;
    drawn += sample;
    const double share = whole ? 1 : static_cast<double>(sample) / static_cast<double>(drawn);
    gains = (1 - share) * gains + share * estimates(running, sample);

    const Vector scores = own(running) + gains;
    const bool last = whole || sample >= kLargestSample;
    const Rows kept = highest({scores.data(), running.size()},
                              last ? count : std::max(count, gains.size() / kKeepOneIn));
    gains = gains(kept).eval();
    for (std::size_t i = 0; i < kept.size(); ++i) running[i] = running[kept[i]];
    running.resize(kept.size());
  }
  return running;
}

// Each problem takes its own part of the sample, as their scores are averaged anyway.
Rows race(const std::vector<Lookahead>& problems, const Vector& own, Index count,
          std::uint64_t seed, Dispatcher& dispatcher) {
  const std::vector<TargetSampler> samplers(problems.begin(), problems.end());
  const Index parts = std::ssize(problems);
  const auto gains_of = resolve_in_float(problems) ? gain_estimates : pair_gains;
  Rng rng(stream_seed(seed, "race"));
  return race(own, count, parts * (problems[0].targets.size() - 1) + 1,
              [&](const Rows& running, Index sample) {
                Vector mean = Vector::Zero(std::ssize(running));
                for (Index i = 0; i < parts; ++i) {
                  Lookahead round = samplers[i].draw(problems[i].only(running),
                                                     divide_up(sample, parts), rng.uniform());
                  round.criterion.update = Update::kJoint;
                  mean += gains_of(round, dispatcher) / static_cast<double>(parts);
                }
                return mean;
              });
}

}  // namespace prospect
