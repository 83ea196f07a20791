#include "model/multiclass_selection.hpp"

#include <cmath>
#include <map>

#include "gp/evidence.hpp"
#include "model/feature_weights.hpp"
#include "model/fit_policy.hpp"
#include "numerics/exponential.hpp"
#include "numerics/product.hpp"
#include "numerics/ranking.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

// These grids serve every data set. docs/default-model.md says how they were chosen.
constexpr std::array kNoiseVariances = {0.01, 0.1, 0.5};
constexpr std::array kSharpnesses = {2.0, 3.3, 5.5, 9.0, 15.0, 25.0, 40.0};
constexpr Index kMostLeftOut = 600;  ///< Candidates are judged on at most this many labels.

/// A candidate's best noise and sharpness, with the score that they reach.
struct LeaveOneOutResult {
  double score = -HUGE_VAL;  ///< The log probability of the left-out labels, with the log prior.
  double noise_variance = 0;
  double sharpness = 0;
  Vector length_scale{};

  void fields(auto& archive) { archive(score, noise_variance, sharpness, length_scale); }
};

/// A task scores one candidate at every noise variance and sharpness of the grids.
struct LeaveOneOutJob {
  static constexpr std::string_view kName = "comparing the views";
  Examples examples;
  Matrix values;
  std::vector<Hyperprior::Candidate> candidates;
  bool weigh = false;  ///< Whether each candidate first gets weights on its features.

  void fields(auto& archive) { archive(examples, values, candidates, weigh); }

  /// Returns the log evidence of the values at their likeliest scale, and sets its gradient. The
  /// outputs are far from independent, so together they count as only a few.
  double evidence(Prior prior, const Covariance& k, Vector& gradient) const {
    const double outputs = std::min<double>(static_cast<double>(values.cols() - 1), 4);
    prior.covariance = k;
    const Regression fit =
        regress(std::move(prior), examples.inputs, values, consecutive(examples.size()));
    const auto n = static_cast<double>(examples.size());
    const double scale = values.cwiseProduct(fit.coefficients.view()).sum() / n;
    const PaddedMatrix<double> a = to_padded(fit.coefficients.view().transpose());
    const PaddedMatrix<double> w = to_padded(fit.whitener.view().transpose());
    gradient = outputs * length_gradient(k, fit.inputs,
                                         transposed_product(a, a).view() / scale -
                                             transposed_product(w, w).view());
    return outputs * (w.view().diagonal().array().log().sum() - n * std::log(scale) / 2);
  }

  [[nodiscard]] LeaveOneOutResult run(Index task) const {
    const FlushSubnormals flush;
    PosteriorCovariance plain;
    plain.prior = candidates[task].prior;
    Covariance& covariance = plain.prior.covariance;
    double log_prior = candidates[task].log_weight;
    if (weigh) {
      const WeightedFeatures weighted =
          weigh_features(covariance, std::bind_front(&LeaveOneOutJob::evidence, this, plain.prior));
      covariance.view.length_scale = weighted.length_scale;
      log_prior += weighted.log_prior / 2;
    }
    plain.set_basis(examples.inputs, consecutive(examples.size()));
    const PaddedMatrix<double> k = covariance_tile(covariance, plain.inputs, plain.inputs);

    LeaveOneOutResult best;
    for (const double noise : kNoiseVariances) {
      plain.prior.likelihood.positive.noise_variance = noise;
      const Matrix means = left_out_means(regress(plain, k, values), values).transpose();
      for (const double sharpness : kSharpnesses) {
        const PaddedMatrix<double> p = softmax_columns(to_padded(sharpness * means));
        // These weak priors decide while the labels are too few to predict one another.
        double score = log_prior - 0.5 * (std::pow(std::log(sharpness / 8), 2) +
                                          std::pow(std::log(noise / 0.1) / 2, 2));
        for (Index row = 0; row < p.cols(); ++row)
          score += std::log(p[examples.classes[row]][row] + 1e-300);
        if (score > best.score) best = {score, noise, sharpness, covariance.view.length_scale};
      }
    }
    return best;
  }
};

/// The best candidate so far under one kind of view.
struct BestOfView {
  Hyperprior::Candidate candidate;
  LeaveOneOutResult result;
};

/// Runs the job. A candidate replaces the best of its view if it scores higher, by more than a tie.
void update_best_of_views(const LeaveOneOutJob& job, std::map<ViewKind, BestOfView>& best_of_views,
                          Dispatcher& dispatcher) {
  const std::vector<LeaveOneOutResult> results = dispatcher.map(job, std::ssize(job.candidates));
  for (std::size_t i = 0; i < results.size(); ++i) {
    BestOfView& best = best_of_views[job.candidates[i].prior.covariance.view.kind];
    if (tied_with(results[i].score) <= best.result.score) continue;
    best = {job.candidates[i], results[i]};
    best.candidate.prior.covariance.view.length_scale = results[i].length_scale;
    best.candidate.prior.likelihood.positive.noise_variance = results[i].noise_variance;
  }
}

/// Returns the best candidate of each of the few best views, weighted by its tempered score.
std::vector<MulticlassPrior> choose_priors(const Hyperprior& hyperprior, const Examples& all,
                                           Index classes, Dispatcher& dispatcher) {
  // The views' errors differ, so a broad average does better than the best view.
  constexpr double kTempering = 0.1;
  constexpr double kLeastShare = 0.1;  // The least weight kept, relative to the heaviest.
  constexpr Index kMostViews = 4;

  const Examples examples =
      all.size() <= kMostLeftOut ? all : all.subset(comparison_rows(all.size(), kMostLeftOut));
  LeaveOneOutJob job{examples, centred_one_hot(examples.classes, classes), hyperprior.candidates};
  std::map<ViewKind, BestOfView> best_of_views;
  update_best_of_views(job, best_of_views, dispatcher);

  // Feature weights are worth their time only with at least one label for every two features.
  if (hyperprior.weighs_features && examples.distinct_classes() > 1 &&
      examples.size() >= std::max(kFewestForWeights, examples.inputs.cols() / 2)) {
    job.weigh = true;
    job.candidates.clear();
    for (const auto& [kind, best] : best_of_views) {
      if (can_weigh_features(best.candidate.prior.covariance.view))
        job.candidates.push_back(best.candidate);
    }
    update_best_of_views(job, best_of_views, dispatcher);
  }

  std::vector<MulticlassPrior> views;
  std::vector<double> scores;
  for (const auto& [kind, best] : best_of_views) {
    views.push_back({0, best.result.sharpness, best.candidate.prior});
    scores.push_back(best.result.score);
  }
  return keep_heaviest(std::move(views), scores, kMostViews, kLeastShare, kTempering);
}

}  // namespace

MulticlassModel fit_multiclass(const Hyperprior& hyperprior, Examples examples, Index classes,
                               const MulticlassModel* earlier, Dispatcher& dispatcher) {
  constexpr Index kRareClass = 5;
  require_room_to_fit(examples, false, 1);
  const bool afresh = earlier == nullptr ||
                      reaches_rung(examples.class_numbers(), earlier->examples.size(), kRareClass);
  std::vector<MulticlassPrior> priors =
      afresh ? choose_priors(hyperprior, examples, classes, dispatcher) : earlier->priors;
  return MulticlassModel::of(std::move(priors), std::move(examples), classes, dispatcher);
}

}  // namespace prospect
