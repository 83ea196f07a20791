#include "model/surrogate_selection.hpp"

#include <set>

#include "model/fit_policy.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

struct FormJob {
  static constexpr std::string_view kName = "tuning the surrogate";
  SurrogateHyperprior hyperprior;
  std::vector<SurrogateForm> forms;
  Examples examples;

  void fields(auto& archive) { archive(hyperprior, forms, examples); }

  [[nodiscard]] SurrogatePrior run(Index i) const {
    const FlushSubnormals flush;
    return tune_surrogate(hyperprior, forms[i], examples);
  }
};

/// Returns the forms that the options allow. Answers that often repeat get no warp, as one could
/// gain any amount of evidence by stretching the scale where they lie.
std::vector<SurrogateForm> forms_for(const SurrogateHyperprior& given, const Examples& examples) {
  using enum SurrogateForm::Tails;
  constexpr Kernel kSmooth = Kernel::kSquaredExponential;
  constexpr Kernel kRough = Kernel::kMatern52;
  constexpr double kNoisy = -3;  // This and the next are logarithms of prior weights.
  constexpr double kWarped = -2;
  if (given.fixed() || examples.size() < 3)
    return {{given.kernel == Kernel::kAuto ? kSmooth : given.kernel}};
  std::vector<SurrogateForm> all = {{kSmooth},
                                    {kRough},
                                    {Kernel::kMatern32, kNone, false, -1},
                                    {kSmooth, kNone, true, kNoisy},
                                    {kRough, kNone, true, kNoisy}};
  const Vector numbers = examples.values(measured_rows(examples));
  const Index distinct = std::ssize(std::set(numbers.begin(), numbers.end()));
  if (given.warps && distinct >= 6 && 5 * distinct >= 4 * numbers.size()) {
    for (const auto tails : {kHigh, kLow}) {
      all.insert(all.end(), {{kSmooth, tails, false, kWarped},
                             {kRough, tails, false, kWarped},
                             {kRough, tails, true, kWarped + kNoisy}});
    }
    all.push_back({kRough, kBoth, false, kWarped - 1});
  }
  if (given.noise_variance)
    std::erase_if(all, [](const SurrogateForm& form) { return form.noisy; });
  if (given.kernel == Kernel::kAuto) return all;
  std::erase_if(all, [](const SurrogateForm& form) { return form.kernel != kRough; });
  for (SurrogateForm& form : all) form.kernel = given.kernel;
  return all;
}

/// Returns how many of the first examples the hyperparameters are tuned on. They are tuned again at
/// each rung. Every count up to 40 is a rung, and later rungs are 10% apart. An example with a new
/// least or greatest value is also a rung, as a warp must allow for it.
Index last_rung(const Examples& examples) {
  constexpr Index kEveryCount = 40;
  Index rung = std::min(examples.size(), kEveryCount);
  while (rung >= kEveryCount && rung + rung / 10 <= examples.size()) rung += rung / 10;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const Index row : measured_rows(examples)) {
    const double value = examples.values[row];
    if (value < least || value > most) rung = std::max(rung, row + 1);
    least = std::min(least, value);
    most = std::max(most, value);
  }
  return rung;
}

/// Returns at most 300 of the first `count` examples, as the cost of tuning is cubic. The least and
/// the greatest value are among them.
Examples tuning_examples(const Examples& all, Index count) {
  constexpr Index kMostTuned = 300;
  if (count <= kMostTuned) return all.subset(consecutive(count));
  Rows rows = comparison_rows(count, kMostTuned - 2);
  Rows measured = measured_rows(all);
  std::erase_if(measured, [&](Index row) { return row >= count; });  // A later value may tie.
  if (!measured.empty()) {
    const auto [least, most] =
        std::ranges::minmax(measured, {}, [&](Index row) { return all.values[row]; });
    rows = united(rows, {least, most});
  }
  return all.subset(rows);
}

/// Returns how far from the threshold an answer may lie and still count as a number. The limit is
/// the first wide gap among the answers' distances, past the nearest few, and is infinite if there
/// is none.
double outlier_distance(const SurrogateHyperprior& given, const Examples& examples) {
  constexpr double kWideGap = 200;
  if (given.fixed() || !given.threshold) return HUGE_VAL;
  Vector distances = (examples.values(measured_rows(examples)).array() - *given.threshold).abs();
  std::sort(distances.begin(), distances.end());
  for (Index i = std::max<Index>(3, distances.size() / 3); i < distances.size(); ++i) {
    if (distances[i - 1] > 0 && distances[i] > kWideGap * distances[i - 1])
      return std::sqrt(kWideGap) * distances[i - 1];
  }
  return HUGE_VAL;
}

/// Tunes every form on all ranks, and returns the few most probable, with weights that sum to 1.
std::vector<SurrogatePrior> choose_forms(const SurrogateHyperprior& hyperprior, Examples examples,
                                         Dispatcher& dispatcher) {
  constexpr Index kMostKept = 3;
  constexpr double kLeastShare = 0.05;  // The least weight kept, relative to the heaviest.
  const double farthest = outlier_distance(hyperprior, examples);
  const double lowest = hyperprior.threshold.value_or(0) - farthest;
  const double highest = hyperprior.threshold.value_or(0) + farthest;
  examples.values = examples.values.unaryExpr(Warp{.lowest = lowest, .highest = highest});
  const std::vector<SurrogateForm> forms = forms_for(hyperprior, examples);
  std::vector<SurrogatePrior> all =
      dispatcher.map(FormJob{hyperprior, forms, std::move(examples)}, std::ssize(forms));
  std::vector<double> scores(all.size());
  std::ranges::transform(all, scores.begin(), &SurrogatePrior::weight);
  std::vector<SurrogatePrior> kept = keep_heaviest(std::move(all), scores, kMostKept, kLeastShare);
  for (SurrogatePrior& one : kept) {
    one.warp.lowest = lowest;
    one.warp.highest = highest;
  }
  return kept;
}

}  // namespace

Surrogate fit_surrogate(const SurrogateHyperprior& hyperprior, Examples examples,
                        const Surrogate* earlier, Dispatcher& dispatcher) {
  require_room_to_fit(examples, examples.values.hasNaN(), 1);
  const Index rung = last_rung(examples);
  std::vector<SurrogatePrior> priors =
      earlier != nullptr && last_rung(earlier->examples) == rung
          ? earlier->priors
          : choose_forms(hyperprior, tuning_examples(examples, rung), dispatcher);
  return Surrogate::of(std::move(priors), std::move(examples), dispatcher);
}

}  // namespace prospect
