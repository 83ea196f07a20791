#include "model/hyperprior.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/relevance.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

using Candidate = Hyperprior::Candidate;

// These grids serve every data set. docs/default-model.md says how they were chosen.
// Lengths are in units of the median distance, and their prior is log-normal. Each length of the
// Laplace kernel has the prior weight of the length at the same position in kLengths.
constexpr std::array kLengths = {0.2, 0.4, 0.8, 1.6};
constexpr std::array kLaplaceLengths = {0.25, 0.7, 2.0, 6.0};
constexpr double kLikeliestLength = 0.7;
constexpr double kLogLengthWidth = 0.9;
constexpr std::array kSignalVariances = {4.0, 20.0};
constexpr std::array kFingerprintVariances = {2.0, 8.0};

/// Returns the prior under each view at each length. A view with axes skips the shortest length.
std::vector<Candidate> under_each_view(const Prior& given, const MatrixView& pool, Kernel kernel,
                                       const ProblemTraits& traits) {
  std::vector<Candidate> all;
  for (const auto& [view, shape, log_weight] : default_views(pool, kernel, traits)) {
    const bool l1 = std::holds_alternative<Laplace>(shape);
    for (std::size_t i = view.axes.rows() > 0 ? 1 : 0; i < kLengths.size(); ++i) {
      Prior prior = given;
      prior.covariance.shape = shape;
      prior.covariance.view = view.stretched((l1 ? kLaplaceLengths : kLengths).at(i));
      const double log_length = std::log(kLengths.at(i) / kLikeliestLength) / kLogLengthWidth;
      all.push_back({prior, log_weight - log_length * log_length / 2});
    }
  }
  return all;
}

/// Returns the Tanimoto shape whose linear term is 1 for a row with the mean number of bits set.
Tanimoto with_linear_term(const MatrixView& pool) {
  const Matrix rows = fixed_sample(pool, 1000);
  return {static_cast<double>(rows.rows()) / std::max(rows.sum(), 1.0)};
}

}  // namespace

Kernel settle_kernel(const ModelOptions& options, const MatrixView& pool) {
  constexpr Index kShortestFingerprint = 128;

  const auto all_bits = [&] {
    return std::all_of(pool.data(), pool.data() + pool.size(),
                       [](double x) { return x == 0 || x == 1; });
  };
  if (options.kernel == Kernel::kAuto) {
    const bool fingerprints = options.length_scale.empty() && !options.relevance &&
                              pool.cols() >= kShortestFingerprint && all_bits();
    return fingerprints ? Kernel::kTanimoto : Kernel::kSquaredExponential;
  }
  if (options.kernel == Kernel::kTanimoto && !all_bits()) {
    throw InputError(
        "--kernel tanimoto needs features that are all 0 or 1; leave the other columns out with "
        "--ignore, or choose another kernel");
  }
  return options.kernel;
}

Hyperprior make_hyperprior(const ModelOptions& options, const MatrixView& pool,
                           const ProblemTraits& traits) {
  // This call stays outside the aggregate below, which g++ 12 would free twice if the call threw.
  const Kernel kernel = settle_kernel(options, pool);
  // A signal variance of 0 marks one that is left open.
  Prior given{{.view = {Vector::Ones(pool.cols())},
               .signal_variance = options.signal_variance.value_or(traits.multiclass ? 1 : 0),
               .shape = shape_of(kernel)},
              options.mean.value_or(0)};
  Covariance& k = given.covariance;
  const std::vector<double>& lengths = options.length_scale;
  for (Index i = 0; i < pool.cols() && !lengths.empty(); ++i)
    k.view.length_scale[i] = lengths[i % std::ssize(lengths)];
  const bool open_lengths = lengths.empty() && k.has_lengths();
  if (!open_lengths && options.signal_variance && !traits.multiclass) return {{{given}}};

  const bool fingerprints = k.kernel() == Kernel::kTanimoto;
  if (fingerprints) k.shape = with_linear_term(pool);
  if (!traits.multiclass) k.offset_variance = fingerprints ? 10 : 2;
  if (options.relevance) return subset_hyperprior(given, pool);

  Hyperprior all{.weighs_features = open_lengths && pool.cols() > 1,
                 .multiclass = traits.multiclass};
  for (const Candidate& viewed : open_lengths ? under_each_view(given, pool, options.kernel, traits)
                                              : std::vector{Candidate{given}}) {
    for (const double variance : fingerprints ? kFingerprintVariances : kSignalVariances) {
      all.candidates.push_back(viewed);
      if (k.signal_variance > 0) break;
      all.candidates.back().prior.covariance.signal_variance = variance;
    }
  }
  return all;
}

bool Hyperprior::complete(FeatureView& view) const {
  if (view.kind == ViewKind::kPlain) return true;
  const auto same = std::ranges::find(
      candidates, view.kind, [](const Candidate& one) { return one.prior.covariance.view.kind; });
  if (same == candidates.end()) return false;
  view.quantiles = same->prior.covariance.view.quantiles;
  view.neighbours = same->prior.covariance.view.neighbours;
  return true;
}

}  // namespace prospect
