#include "model/surrogate_tuning.hpp"

#include "model/hyperprior.hpp"
#include "numerics/optimise.hpp"

namespace prospect {
namespace {

/// The prior of a positive parameter. The search works in t, which is standard normal under it.
struct LogNormal {
  double median;
  double width;

  [[nodiscard]] double at(double t) const { return median * std::exp(width * t); }
  [[nodiscard]] double t_of(double value) const { return std::log(value / median) / width; }
};

// These priors serve every data set. The variances are of the standardised answer, and the warp's
// distance is in units of the answers' range.
constexpr LogNormal kLengthFactor{1, 1};
constexpr LogNormal kSignal{3, 2.5};
constexpr LogNormal kNoise{0.01, 2};
constexpr LogNormal kWarpDistance{0.1, 2.5};
/// This much noise, in units of the signal's variance, keeps the factorisation sound.
constexpr double kNugget = 1e-8;

/// Returns the threshold that the model is to use. Rounded answers change class halfway between two
/// steps, wherever the user's threshold lies between them. The answers count as rounded if the
/// nearest values on the two sides occur more than three times in all.
double effective_threshold(double threshold, double sign, const Vector& values) {
  const Eigen::ArrayXd past = sign * (values.array() - threshold);
  const double above = (past >= 0).select(past, HUGE_VAL).minCoeff();
  const double below = (past < 0).select(past, -HUGE_VAL).maxCoeff();
  const bool stepped = (past == above || past == below).count() > 3 && std::isfinite(above - below);
  return stepped ? threshold + sign * (above + below) / 2 : threshold;
}

/// The posterior density of one form's parameters: t for each length, and then for the signal's
/// variance, the noise and the warp. A parameter that the form does not use stays at 0.
class FormPosterior {
 public:
  FormPosterior(const SurrogateHyperprior& given, const SurrogateForm& form,
                const Examples& examples)
      : given_(given),
        form_(form),
        data_(examples.against_rest(1)),
        values_(examples.values),
        measured_(measured_rows(examples)),
        numbers_(values_(measured_)),
        d_(given.length_scale.size()) {}

  [[nodiscard]] SurrogatePrior prior_at(const Vector& t) const {
    const Warp warp = warp_at(t[d_ + 2]);
    const double scale = warp.unit * warp.unit;
    const double signal =
        given_.signal_variance ? *given_.signal_variance / scale : kSignal.at(t[d_]);
    const double noise = given_.noise_variance ? *given_.noise_variance / scale
                         : learns_noise()      ? kNoise.at(t[d_ + 1])
                                               : 0;
    Prior prior{
        {{given_.length_scale}, signal, given_.fixed() ? 0 : signal, shape_of(form_.kernel)}};
    for (Index i = 0; i < d_ && given_.open_lengths; ++i)
      prior.covariance.view.length_scale[i] *= kLengthFactor.at(t[i]);
    prior.likelihood.positive.noise_variance =
        given_.fixed() ? std::max(noise, kNugget * signal / 100) : noise + kNugget * signal;
    prior.event = {0, 0};
    if (given_.threshold) {
      prior.event.threshold =
          warp(given_.fixed() || numbers_.size() == 0
                   ? *given_.threshold
                   : effective_threshold(*given_.threshold, given_.sign, numbers_));
    }
    return {1, prior, warp};
  }

  [[nodiscard]] MixedRegression fit(const SurrogatePrior& at) const {
    return regress_mixed(at.prior, data_, values_.unaryExpr(at.warp));
  }

  /// Returns the log density, and sets its gradient.
  double operator()(std::span<const double> x, std::span<double> slopes) const {
    const Vector t = Eigen::Map<const Vector>(x.data(), d_ + 3);
    const SurrogatePrior at = prior_at(t);
    const MixedRegression fitted = fit(at);
    const RegressionGradient of = evidence_gradient(fitted);
    Eigen::Map<Vector> gradient(slopes.data(), d_ + 3);
    gradient = -t;
    if (given_.open_lengths) gradient.head(d_) += kLengthFactor.width * of.log_length_scale;
    if (!given_.signal_variance)
      gradient[d_] +=
          kSignal.width *
          (of.log_scale + kNugget * at.prior.covariance.signal_variance * of.noise_variance);
    if (learns_noise()) gradient[d_ + 1] += kNoise.width * kNoise.at(t[d_ + 1]) * of.noise_variance;
    if (form_.tails != SurrogateForm::Tails::kNone) {
      // A central difference is cheap here, as the linearised evidence needs no fit.
      constexpr double kStep = 1e-5;
      const auto linearised = [&](const Warp& warp) {
        return of.values(measured_).dot(numbers_.unaryExpr(warp)) + log_jacobian(warp);
      };
      gradient[d_ + 2] +=
          (linearised(warp_at(t[d_ + 2] + kStep)) - linearised(warp_at(t[d_ + 2] - kStep))) /
          (2 * kStep);
    }
    return fitted.log_evidence + log_jacobian(at.warp) - t.squaredNorm() / 2;
  }

  /// Returns the best of a few common factors on the lengths, each with the variances that suit it.
  /// From a poor start, the evidence of exact answers is too steep to climb.
  [[nodiscard]] Vector start() const {
    Vector best = Vector::Zero(d_ + 3);
    if (numbers_.size() < 3 || given_.signal_variance) return best;
    const auto n = static_cast<double>(numbers_.size());
    double highest = -HUGE_VAL;
    for (const double factor : {1 / 16.0, 1 / 8.0, 1 / 4.0, 1 / 2.0, 1.0, 2.0}) {
      Vector t = Vector::Zero(d_ + 3);
      if (given_.open_lengths) t.head(d_).setConstant(kLengthFactor.t_of(factor));
      const SurrogatePrior at = prior_at(t);
      const MixedRegression fitted =
          regress_mixed(at.prior, data_.subset(measured_), numbers_.unaryExpr(at.warp));
      const double squares = fitted.values.dot(fitted.coefficients.view().col(0));
      const double scale = std::max(squares / n, 1e-3);
      t[d_] = kSignal.t_of(scale * kSignal.median);
      if (learns_noise()) t[d_ + 1] = kNoise.t_of(scale * kNoise.median);
      const double density = fitted.log_evidence +
                             (squares - squares / scale - n * std::log(scale)) / 2 -
                             t.squaredNorm() / 2;
      if (density > std::exchange(highest, std::max(highest, density))) best = t;
    }
    return best;
  }

  /// Returns the misfit: see SurrogatePrior. A row's error is alpha_i / sqrt((C^-1)_ii).
  [[nodiscard]] double misfit(const SurrogatePrior& at) const {
    if (measured_.empty()) return 1;
    const MixedRegression fitted = fit(at);
    const Vector squares = fitted.coefficients.view().col(0).cwiseAbs2().cwiseQuotient(
        fitted.whitener.view().rowwise().squaredNorm());
    return std::sqrt(squares(measured_).mean());
  }

 private:
  [[nodiscard]] bool learns_noise() const { return form_.noisy && !given_.noise_variance; }

  [[nodiscard]] double log_jacobian(const Warp& warp) const {
    return numbers_.unaryExpr([&](double y) { return warp.log_slope(y); }).sum();
  }

  /// Returns the warp that standardises the numbers. A one-sided warp has its centre beyond them
  /// and beyond the threshold, which could otherwise never be reached.
  [[nodiscard]] Warp warp_at(double t) const {
    using enum SurrogateForm::Tails;
    if (given_.fixed()) return {.offset = given_.mean.value_or(0), .unit = given_.sign};
    if (numbers_.size() == 0)
      return {.offset = given_.mean.value_or(given_.threshold.value_or(0)), .unit = given_.sign};
    Warp warp;
    const double threshold = given_.threshold.value_or(numbers_[0]);
    const double least = std::min(numbers_.minCoeff(), threshold);
    const double most = std::max(numbers_.maxCoeff(), threshold);
    const double distance = kWarpDistance.at(t) * (most - least);
    if (form_.tails == kHigh) warp = {least - distance, distance / 8};
    if (form_.tails == kLow) warp = {most + distance, distance / 8};
    if (form_.tails == kBoth) warp = {threshold, distance};
    const Eigen::ArrayXd h = numbers_.unaryExpr(warp);
    warp.offset = given_.mean.value_or(h.mean());
    const double sd = std::sqrt((h - warp.offset).square().mean());
    warp.unit = given_.sign * (sd > 1e-14 * std::abs(warp.offset) ? sd
                               : most > least                     ? most - least
                                                                  : 1);
    return warp;
  }

  const SurrogateHyperprior& given_;
  SurrogateForm form_;
  Labelled data_;
  Vector values_;
  Rows measured_;
  Vector numbers_;  ///< The values that are not NaN.
  Index d_;
};

}  // namespace

SurrogateHyperprior SurrogateHyperprior::of(const Options& options, const Numbers& numbers,
                                            const MatrixView& rows) {
  const ModelOptions& model = options.model;
  const bool bits = settle_kernel(model, rows) == Kernel::kTanimoto;
  const Matrix sample = fixed_sample(rows, 5000);
  const Eigen::ArrayXd sd = (sample.rowwise() - sample.colwise().mean())
                                .cwiseAbs2()
                                .colwise()
                                .mean()
                                .cwiseSqrt()
                                .transpose();
  // Distances grow as the root of the number of features (Hvarfner, Hellsten and Nardi 2024).
  Vector lengths = 1.65 * std::sqrt(static_cast<double>(rows.cols())) * (sd > 0).select(sd, 1);
  for (Index i = 0; i < lengths.size() && !model.length_scale.empty(); ++i)
    lengths[i] = model.length_scale[i % std::ssize(model.length_scale)];
  return {.kernel = bits ? Kernel::kTanimoto : model.kernel,
          .length_scale = lengths,
          .open_lengths = model.length_scale.empty() && !bits,
          .signal_variance = model.signal_variance,
          .noise_variance = model.noise_variance,
          .mean = model.mean,
          .threshold = numbers.threshold,
          .sign = numbers.positive == Numbers::Side::kAbove ? 1.0 : -1.0,
          .warps = options.goal != GoalKind::kRegress && !model.signal_variance &&
                   !model.noise_variance && !model.mean};
}

Rows measured_rows(const Examples& examples) {
  Rows rows = consecutive(examples.values.size());
  std::erase_if(rows, [&](Index row) { return std::isnan(examples.values[row]); });
  return rows;
}

SurrogatePrior tune_surrogate(const SurrogateHyperprior& hyperprior, const SurrogateForm& form,
                              const Examples& examples) {
  constexpr double kFarthest = 4.5;
  const FormPosterior posterior(hyperprior, form, examples);
  const Index size = hyperprior.length_scale.size() + 3;
  if (hyperprior.fixed() || examples.size() < 3) return posterior.prior_at(Vector::Zero(size));
  const Vector start = posterior.start();
  const Maximum best =
      maximise(std::cref(posterior), {start.begin(), start.end()},
               {std::vector(size, -kFarthest), std::vector(size, kFarthest)}, 0.01, 50);
  SurrogatePrior tuned = posterior.prior_at(Eigen::Map<const Vector>(best.x.data(), size));
  tuned.weight = form.log_weight + best.value;
  tuned.misfit = posterior.misfit(tuned);
  return tuned;
}

}  // namespace prospect
