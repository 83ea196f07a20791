#include "model/fit_policy.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/random.hpp"

namespace prospect {

bool reaches_rung(const Vector& classes, Index known, Index rare) {
  constexpr Index kFirstRung = 20;
  for (const double value : classes.tail(classes.size() - known)) {
    if ((classes.head(known).array() == value).count() < rare) return true;
  }
  Index rung = kFirstRung;
  while (rung <= known) rung = divide_up(13 * rung, 10);
  return known < kFirstRung || classes.size() >= rung;
}

EpOptions ep_options_for(Index labels) {
  constexpr Index kMostInSequence = 128;
  constexpr Index kMostExact = 2048;
  constexpr Index kInducing = 1024;
  if (labels <= kMostInSequence) return {.tolerance = 1e-7};
  if (labels <= kMostExact) return {.tolerance = 3e-3, .parallel = true};
  // Further sweeps would change less than the sparse approximation itself does.
  return {.tolerance = 1e-2, .parallel = true, .inducing = kInducing};
}

// With m rows in the basis, EP holds five n x m matrices. Each component keeps an m x m matrix, and
// the labelled rows twice, padded.
void require_room_to_fit(const Examples& examples, bool fixed, Index classifiers) {
  const Index inducing = fixed ? 0 : ep_options_for(examples.size()).inducing;
  const auto n = static_cast<double>(examples.size());
  const auto m = inducing > 0 ? static_cast<double>(inducing) : n;
  const auto d = static_cast<double>(examples.inputs.cols());
  const auto components =
      static_cast<double>((fixed ? 1 : 2 * most_components(examples.size())) * classifiers);
  kLabelLimit.check(n, "the model");
  require_memory((5 * n * m + components * (m * m + (2 * n + 32) * d)) * sizeof(double),
                 fmt::format("a model of {} labels and {} features", n, d));
}

Rows comparison_rows(Index labels, Index count) {
  return Rng(stream_seed(0, "compared")).sample(labels, count);
}

}  // namespace prospect
