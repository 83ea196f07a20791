#include "strategy/acquisition.hpp"

#include <fmt/format.h>

namespace prospect {

std::vector<double> PerClassifier::score(const ScoreRequest& request) const {
  const auto count = static_cast<double>(request.classifiers.size());
  std::vector<double> mean(request.candidates.size());
  ScoreRequest each = request;
  if (count > 1) each.wanted = std::ssize(mean);  // The best mean may be no classifier's best.
  for (const Classifier& classifier : request.classifiers) {
    const std::vector<double> scores = score_under(each, classifier);
    const auto missing = std::ranges::count_if(scores, [](double s) { return std::isnan(s); });
    if (scores.size() != mean.size() || missing > 0) {
      throw std::runtime_error(fmt::format(
          "the strategy gave {} scores, {} of them NaN, for {} candidates; each needs one number",
          scores.size(), missing, mean.size()));
    }
    // Opposite infinities give NaN, which fmax turns into the lowest score.
    for (std::size_t i = 0; i < mean.size(); ++i)
      mean[i] = std::fmax(mean[i] + scores[i] / count, -HUGE_VAL);
  }
  return mean;
}

}  // namespace prospect
