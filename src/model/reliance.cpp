#include "model/reliance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "model/views.hpp"
#include "numerics/ranking.hpp"
#include "parallel/execution.hpp"

namespace prospect {
namespace {

/// The words that describe each view to the user, in the order of ViewKind.
constexpr std::array<std::string_view, kViewNames.size()> kViewWords = {
    "as they are scaled",
    "standardised",
    "in their own units",
    "with the directions of most variance stressed",
    "whitened, so that no shared factor hides the rest",
    "by their ranks, much as trees would",
    "smoothed over each row's neighbours"};

std::string describe_forms(const Surrogate& surrogate) {
  double warped = 0;
  double noisy = 0;
  for (const SurrogatePrior& one : surrogate.priors) {
    const Prior& prior = one.prior;
    if (one.warp.width > 0) warped += one.weight;
    if (prior.likelihood.positive.noise_variance > 1e-7 * prior.covariance.signal_variance)
      noisy += one.weight;
  }
  return fmt::format("It takes the answers to be {}, and models them {}.",
                     noisy > 0.5 ? "noisy" : "exact",
                     warped > 0.5 ? "on a scale like a logarithm's" : "on their own scale");
}

std::string describe_views(const FittedModel& model) {
  if (model.surrogate) return describe_forms(*model.surrogate);
  std::array<double, kViewWords.size()> weights{};
  for (const auto& [weight, covariance] : model.covariances()) {
    if (covariance->kernel() == Kernel::kTanimoto)
      return "It compares rows by the bits that they have in common.";
    weights.at(static_cast<std::size_t>(covariance->view.kind)) += weight;
  }
  std::vector<std::string> parts;
  for (const Index i : rank(weights, std::ssize(weights))) {
    if (weights.at(i) >= 0.005)
      parts.push_back(fmt::format("{} ({:.0f}%)", kViewWords.at(i), 100 * weights.at(i)));
  }
  return fmt::format("It views the features {}.", fmt::join(parts, "; "));
}

/// Returns the permutation importances: each feature's share of the change in the probabilities (or
/// a surrogate's values) when its values alone are swapped among some labelled rows. It is empty if
/// nothing changes, or if the model is so large that the d predictions would take over a second.
Vector feature_shares(const FittedModel& model, Dispatcher& dispatcher) {
  constexpr Index kRows = 64;
  constexpr Index kMostProducts = 10'000'000'000;
  const Matrix& labelled = model.surrogate    ? model.surrogate->examples.inputs
                           : model.multiclass ? model.multiclass->examples.inputs
                                              : model.mixtures[0]->front().posterior.data.inputs;
  const auto covariances = model.covariances();
  const Index d = covariances[0].second->view.features();
  const Index n = labelled.rows();
  // A view's map costs a prediction about as much as a thousand labels do.
  if (n < 2 || kRows * d * (n + 1000) * (std::min<Index>(n, 2048) + d) >
                   kMostProducts / std::ssize(covariances))
    return {};

  // If the labelled rows are pairs, only their first items are used.
  const Matrix rows = fixed_sample(labelled.leftCols(d), kRows);
  const Index count = rows.rows();
  Matrix swapped = rows.replicate(d + 1, 1);  // The last copy stays as it is.
  for (Index i = 0; i < d; ++i) {
    for (Index row = 0; row < count; ++row)
      swapped(i * count + row, i) = rows((row + count / 2) % count, i);
  }
  const Predictions at = model.predict(freeze(std::move(swapped)), dispatcher);
  const std::vector<double>& figures = model.surrogate ? at.value : at.probabilities;
  const Eigen::Map<const Matrix> p(figures.data(), d + 1, std::ssize(figures) / (d + 1));
  const Vector changes = (p.topRows(d).rowwise() - p.row(d)).cwiseAbs().rowwise().sum();
  return changes.sum() > 0 ? Vector(changes / changes.sum()) : Vector();
}

}  // namespace

std::vector<std::string> describe_reliance(const FittedModel& model,
                                           const std::vector<std::string>& names) {
  constexpr Index kMostNamed = 6;
  Execution execution(model.runtime);
  const Vector shares = feature_shares(model, execution.dispatcher());
  std::vector<std::string> parts;
  for (const Index i : rank(span_of(shares), std::min(kMostNamed, shares.size()))) {
    if (shares[i] < 0.005) break;
    parts.push_back(fmt::format("{} ({:.0f}%)",
                                model.scaling->projects()
                                    ? fmt::format("principal component {}", i + 1)
                                    : quote(names.at(i)),
                                100 * shares[i]));
  }
  return {describe_views(model),
          parts.empty()
              ? "No feature is singled out: there are too many, or too few labels."
              : fmt::format("Its {} depend most on {}.",
                            model.surrogate ? "values" : "probabilities", fmt::join(parts, ", "))};
}

}  // namespace prospect
