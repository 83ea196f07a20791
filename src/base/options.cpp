#include "prospect/options.hpp"

#include <fmt/format.h>

#include <string_view>

#include "prospect/error.hpp"

namespace prospect {
namespace {

void require_within(std::string_view option, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("--{} is {}; give a {}number from {:g} to {:g}", option, value,
                               least > 0 ? "positive " : "", least, most));
}

}  // namespace

void Costs::validate() const {
  require_within("cost-fp", false_positive, 1e-100, 1e100);
  require_within("cost-fn", false_negative, 1e-100, 1e100);
}

void ModelOptions::validate(std::int64_t feature_count) const {
  if (pca < 0 || pca > feature_count) {
    throw InputError(fmt::format("--pca is {}, but the table has {} features; choose 1 to {}", pca,
                                 feature_count, feature_count));
  }
  if (kernel == Kernel::kTanimoto && (pca > 0 || !length_scale.empty())) {
    throw InputError("--kernel tanimoto compares bits; leave out --pca and --length-scale");
  }
  if (relevance && (kernel == Kernel::kTanimoto || !length_scale.empty())) {
    throw InputError(
        "--relevance sets the lengths; leave out --length-scale and --kernel tanimoto");
  }
  if (pca > 0) feature_count = pca;
  if (length_scale.size() > 1 && std::ssize(length_scale) != feature_count) {
    throw InputError(fmt::format(
        "--length-scale has {} values, but the table has {} feature{}; give one value for all, or "
        "one for each",
        length_scale.size(), feature_count, feature_count == 1 ? "" : "s"));
  }
  for (const double length : length_scale) require_within("length-scale", length, 1e-30, 1e100);
  if (noise_variance) {  // The answers are numbers, in any units.
    require_within("noise-variance", *noise_variance, 0, 1e100);
    if (signal_variance) require_within("signal-variance", *signal_variance, 1e-100, 1e100);
    if (mean) require_within("mean", *mean, -1e100, 1e100);
    return;
  }
  // Posterior variances are differences of numbers of this size, and must keep eight digits.
  if (signal_variance) require_within("signal-variance", *signal_variance, 1e-12, 1e8);
  if (mean) require_within("mean", *mean, -1e4, 1e4);
}

}  // namespace prospect
