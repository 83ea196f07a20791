// Fits one set of hyperparameters by maximising the EP evidence.
#pragma once

#include <array>
#include <string_view>

#include "gp/posterior.hpp"
#include "numerics/optimise.hpp"
#include "prospect/options.hpp"

namespace prospect {

/// How many length scales tune() fits.
enum class Lengths {
  kAuto,  ///< One for each feature if there are at most 50, and otherwise a shared one.
  kShared,
  kPerFeature,
};

constexpr std::array<std::string_view, 3> kLengthsNames = {"auto", "shared", "per-feature"};

struct TuneOptions {
  Lengths lengths = Lengths::kAuto;
  Index most_labels = 500;     ///< Any more labels are sampled down to this, as the cost is cubic.
  int most_evaluations = 100;  ///< The limit for each stage: shared lengths, then separate ones.
  /// If set, this is told the evaluations so far in a stage, and their limit.
  std::function<void(Index done, Index most)> progress{};
};

struct TuneSummary {
  ModelOptions model;  ///< The best hyperparameters that were seen, however the search ended.
  double log_evidence = 0;
  Index labels = 0;  ///< The number of labels that were used.
  Maximum::End end = Maximum::End::kConverged;
};

/// Fits those of the length scales, signal variance and mean that `given` leaves open, by L-BFGS on
/// the analytic gradient. Per-feature lengths start from the best shared one. Notes say what was
/// sampled or did not converge. Many classes share one set, and their evidences are summed.
TuneSummary tune(const Examples& all, Index classes, const ModelOptions& given,
                 const TuneOptions& options, std::uint64_t seed, const Notes& notes);

}  // namespace prospect
