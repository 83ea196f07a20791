#include "model/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "gp/evidence.hpp"
#include "model/hyperprior.hpp"

namespace prospect {
namespace {

/// The tolerance is in nats of evidence, of which a hundredth changes no prediction that matters.
constexpr double kTolerance = 2e-3;

/// Returns the prior at a point of the search, which is (log sqrt(nu), mean, log l...), with one
/// length or one for each feature.
Prior prior_at(std::span<const double> x, Index features, Kernel kernel) {
  const auto lengths = x.subspan(2);
  Prior prior{{{Vector(features)}, std::exp(2 * x[0]), 0, shape_of(kernel)}, x[1]};
  for (Index i = 0; i < features; ++i)
    prior.covariance.view.length_scale[i] = std::exp(lengths[i % std::ssize(lengths)]);
  return prior;
}

/// Returns bounds that are wide, but clear of where the model is flat or mere noise. What was given
/// is pinned.
Box bounds(const ModelOptions& given, double median, Index lengths) {
  Box box;
  const auto add = [&](std::optional<double> pinned, double least, double most) {
    box.least.push_back(pinned.value_or(least));
    box.most.push_back(pinned.value_or(most));
  };
  const auto& nu = given.signal_variance;
  add(nu ? std::optional(std::log(*nu) / 2) : std::nullopt, std::log(0.1), std::log(100));
  add(given.mean, -100, 100);
  const auto& l = given.length_scale;
  for (Index i = 0; i < lengths; ++i) {
    add(l.empty() ? std::nullopt : std::optional(std::log(l[i % std::ssize(l)])),
        std::log(median / 100), std::log(median * 1000));
  }
  return box;
}

/// Runs L-BFGS on the summed log evidence of the `positives`, each against the rest.
Maximum maximise_evidence(const Examples& data, const Rows& positives, Kernel kernel,
                          std::vector<double> start, const Box& box, const TuneOptions& options) {
  Index evaluations = 0;
  std::vector<Sites> sites(positives.size());
  // The evidence is divided by this, so that L-BFGS's first step, the gradient itself, is of a
  // sensible size.
  const auto scale = static_cast<double>(data.size() * std::ssize(positives)) / 10;
  const auto evidence = [&](std::span<const double> x, std::span<double> gradient) {
    if (options.progress) options.progress(evaluations++, options.most_evaluations);
    double sum = 0;
    std::ranges::fill(gradient, 0);
    for (std::size_t k = 0; k < positives.size(); ++k) {
      const Posterior posterior =
          fit(prior_at(x, data.inputs.cols(), kernel), data.against_rest(positives[k]), sites[k],
              {.tolerance = 1e-5});
      if (!posterior.summary.converged) return std::nan("");
      sites[k] = posterior.sites;
      sum += posterior.log_evidence;
      const EvidenceGradient slope = evidence_gradient(posterior);
      gradient[0] += slope.log_signal_sd;
      gradient[1] += slope.mean;
      for (Index i = 0; i < std::ssize(x) - 2; ++i)
        gradient[2 + i] += x.size() == 3 ? slope.log_length_scale.sum() : slope.log_length_scale[i];
    }
    for (double& part : gradient) part /= scale;
    return sum / scale;
  };
  Maximum best =
      maximise(evidence, std::move(start), box, kTolerance / scale, options.most_evaluations);
  if (options.progress) options.progress(options.most_evaluations, options.most_evaluations);
  best.value *= scale;
  return best;
}

Examples sample_of(const Examples& data, Index count, std::uint64_t seed) {
  Rows rows =
      Rng(stream_seed(seed, "tuning rows")).sample(data.size(), std::min(count, data.size()));
  std::ranges::sort(rows);
  return data.subset(rows);
}

}  // namespace

TuneSummary tune(const Examples& all, Index classes, const ModelOptions& given,
                 const TuneOptions& options, std::uint64_t seed, const Notes& notes) {
  const Rows positives = positives_of(classes);
  const Examples data = sample_of(all, options.most_labels, seed);
  if (data.size() < all.size()) {
    notes(fmt::format("tuning on {} of the {} labelled rows, drawn at random", data.size(),
                      all.size()));
  }
  const Index features = data.inputs.cols();
  const Kernel kernel = settle_kernel(given, all.inputs);
  const bool open_lengths = given.length_scale.empty() && kernel != Kernel::kTanimoto;
  const double median = median_distance(data.inputs, {Vector::Ones(features)}, shape_of(kernel));
  const Index first_lengths = std::max<Index>(std::ssize(given.length_scale), 1);
  std::vector<double> start = {std::log(2), 0};
  start.resize(2 + first_lengths, std::log(0.7 * median));
  Maximum best = maximise_evidence(data, positives, kernel, start,
                                   bounds(given, median, first_lengths), options);

  const bool separate =
      options.lengths == Lengths::kAuto ? features <= 50 : options.lengths == Lengths::kPerFeature;
  if (separate && open_lengths && features > 1) {
    start = best.x;
    start.resize(2 + features, best.x[2]);
    best =
        maximise_evidence(data, positives, kernel, start, bounds(given, median, features), options);
  }
  if (best.end == Maximum::End::kFailed)
    notes("the optimiser stopped early; its last good fit is kept");
  if (best.end == Maximum::End::kOutOfEvaluations) {
    notes(fmt::format("the evidence was still rising after {} evaluations; the best fit is kept",
                      options.most_evaluations));
  }

  const Prior prior = prior_at(best.x, std::ssize(best.x) - 2, kernel);
  ModelOptions model = given;
  model.relevance = false;
  model.kernel = kernel;
  const Vector& lengths = prior.covariance.view.length_scale;
  if (open_lengths) model.length_scale.assign(lengths.begin(), lengths.end());
  model.signal_variance = given.signal_variance.value_or(prior.covariance.signal_variance);
  model.mean = prior.mean;
  return {model, best.value, data.size(), best.end};
}

}  // namespace prospect
