#include "store/snapshot.hpp"

#include "base/option_values.hpp"
#include "store/matrices.hpp"

namespace prospect {
namespace {

std::vector<double> values_of(const auto& matrix) {
  return {matrix.data(), matrix.data() + matrix.size()};
}

void store_prior(const Prior& prior, const layout::Component& fields, Document& document) {
  const Covariance& covariance = prior.covariance;
  const FeatureView& view = covariance.view;
  document.set(fields.kernel, name_of(covariance.kernel()));
  document.set(fields.signal_variance, covariance.signal_variance);
  document.set(fields.mean, prior.mean);
  document.set(fields.offset_variance, covariance.offset_variance);
  document.set(fields.length_scale, {values_of(view.length_scale)});
  document.set(fields.axes, {values_of(view.axes), view.axes.rows(), view.features()});
  if (view.kind != ViewKind::kPlain)
    document.set(fields.view, std::string(kViewNames.at(static_cast<std::size_t>(view.kind))));
  if (covariance.linear_variance() > 0)
    document.set(fields.linear, std::get<Tanimoto>(covariance.shape).linear);
}

Prior load_prior(const Document& document, const layout::Component& fields, const FitRecord& fit) {
  const Index features = document.get(fields.length_scale).rows;
  const auto kernel = one_of<Kernel>("kernel", document.get(fields.kernel), kKernelNames);
  document.require(kernel != Kernel::kAuto, fields.kernel);
  const FeatureView view{
      to_matrix(document.array(fields.length_scale, features, -1)),
      to_matrix(document.matrix(fields.axes, features)),
      one_of<ViewKind>("view", document.get_or(fields.view, "plain"), kViewNames)};
  const Covariance covariance{
      view, document.get(fields.signal_variance), document.get(fields.offset_variance),
      kernel == Kernel::kTanimoto ? Tanimoto{document.get_or(fields.linear, 0)} : shape_of(kernel),
      fit.points && fit.points->cols() == 2 * features};  // A pair is two items side by side.
  document.require(!fit.points || fit.points->cols() == covariance.width(), Path(fields.group));
  return {covariance, document.get(fields.mean)};
}

void store_component(const FitRecord::Component& component, const layout::Component& fields,
                     Document& document) {
  store_prior(component.prior, fields, document);
  document.set(fields.weight, component.weight);
  document.set(fields.site_tau, {values_of(component.sites.tau)});
  document.set(fields.site_nu, {values_of(component.sites.nu)});
  if (component.unswept > 0) document.set(fields.unswept, component.unswept);
  if (component.inducing > 0) document.set(fields.inducing, component.inducing);
}

FitRecord::Component load_component(const Document& document, const layout::Component& fields,
                                    const FitRecord& fit) {
  const Index labels = std::ssize(fit.labels);
  const auto list = [&](const layout::Reals& field) -> Vector {
    return to_matrix(document.array(field, labels, -1));
  };
  const Index unswept = document.get_or(fields.unswept, 0);
  document.require(unswept >= 0 && unswept <= labels, fields.unswept);
  return {document.get(fields.weight),
          load_prior(document, fields, fit),
          {list(fields.site_tau), list(fields.site_nu)},
          unswept,
          document.get_or(fields.inducing, 0)};
}

void store_multiclass(const std::vector<MulticlassPrior>& priors, Document& document) {
  document.set(layout::kMulticlass.components, std::ssize(priors));
  for (Index i = 0; i < std::ssize(priors); ++i) {
    const layout::Component fields = layout::kMulticlass.component(i);
    const auto& [weight, sharpness, prior] = priors[i];
    store_prior(prior, fields, document);
    document.set(fields.weight, weight);
    document.set(fields.sharpness, sharpness);
    document.set(fields.noise_variance, prior.likelihood.positive.noise_variance);
  }
}

std::vector<MulticlassPrior> load_multiclass(const Document& document, const FitRecord& fit) {
  std::vector<MulticlassPrior> priors;
  for (Index i = 0; i < document.get(layout::kMulticlass.components); ++i) {
    const layout::Component fields = layout::kMulticlass.component(i);
    Prior prior = load_prior(document, fields, fit);
    prior.likelihood.positive.noise_variance = document.get(fields.noise_variance);
    priors.push_back({document.get(fields.weight), document.get(fields.sharpness), prior});
  }
  document.require(!priors.empty(), layout::kMulticlass.components);
  return priors;
}

void store_surrogate(const FitRecord& fit, Document& document) {
  document.set(layout::surrogate::kMixture.components, std::ssize(fit.surrogate));
  document.set(layout::surrogate::kValues, {fit.values});
  document.set(layout::surrogate::kPositive, name_of(fit.numbers.positive));
  if (fit.numbers.threshold) document.set(layout::surrogate::kThreshold, *fit.numbers.threshold);
  for (Index i = 0; i < std::ssize(fit.surrogate); ++i) {
    const layout::Component fields = layout::surrogate::kMixture.component(i);
    const auto& [weight, prior, warp, misfit] = fit.surrogate[i];
    store_prior(prior, fields, document);
    document.set(fields.weight, weight);
    document.set(fields.noise_variance, prior.likelihood.positive.noise_variance);
    document.set(fields.threshold, prior.event.threshold);
    document.set(fields.warp,
                 {{warp.centre, warp.width, warp.offset, warp.unit, warp.lowest, warp.highest}});
    document.set(fields.misfit, misfit);
  }
}

void load_surrogate(const Document& document, FitRecord& fit) {
  fit.values = document.list(layout::surrogate::kValues, std::ssize(fit.labels));
  fit.numbers.positive =
      one_of<Numbers::Side>("positive", document.get(layout::surrogate::kPositive), kSideNames);
  if (document.has(layout::surrogate::kThreshold))
    fit.numbers.threshold = document.get(layout::surrogate::kThreshold);
  for (Index i = 0; i < document.get(layout::surrogate::kMixture.components); ++i) {
    const layout::Component fields = layout::surrogate::kMixture.component(i);
    Prior prior = load_prior(document, fields, fit);
    prior.likelihood.positive.noise_variance = document.get(fields.noise_variance);
    prior.event = {document.get(fields.threshold), 0};
    const auto& warp = document.list(fields.warp, 6);
    fit.surrogate.push_back({document.get(fields.weight),
                             prior,
                             {warp[0], warp[1], warp[2], warp[3], warp[4], warp[5]},
                             document.get(fields.misfit)});
  }
  document.require(!fit.surrogate.empty(), layout::surrogate::kMixture.components);
}

/// Returns the scaling that store_box() wrote.
Scaling load_box_scaling(const Document& document) {
  const Bounds bounds = load_bounds(document);
  const auto line = [&](const layout::Reals& field) -> Vector {
    return to_matrix(document.array(field, 1, bounds.size())).transpose();
  };
  return {line(layout::bounds::kOffset), line(layout::bounds::kUnit), {}, bounds.logged()};
}

}  // namespace

void store_fit(const FitRecord& fit, Document& document) {
  if (fit.points) document.set(layout::kModelPoints, to_array(*fit.points));
  Array<Index> labels{{}, std::ssize(fit.labels), 2};
  for (const auto& [row, value] : fit.labels)
    labels.values.insert(labels.values.end(), {row, value});
  document.set(layout::kModelLabels, labels);
  for (Index k = 0; k < std::ssize(fit.mixtures); ++k) {
    const layout::Mixture fields(std::ssize(fit.mixtures), k);
    document.set(fields.components, std::ssize(fit.mixtures[k]));
    for (Index i = 0; i < std::ssize(fit.mixtures[k]); ++i)
      store_component(fit.mixtures[k][i], fields.component(i), document);
  }
  if (!fit.multiclass.empty()) store_multiclass(fit.multiclass, document);
  if (!fit.surrogate.empty()) store_surrogate(fit, document);
  if (!fit.stream) return;
  document.set(layout::stream::kSeen, fit.stream->seen);
  document.set(layout::stream::kWindow, to_array(fit.stream->window));
}

Shared<FitRecord> load_fit(const Document& document) {
  FitRecord fit;
  if (document.has(layout::kModelPoints))
    fit.points = freeze(to_matrix(document.get(layout::kModelPoints)));
  const Index classes = fit.classes = std::ssize(document.get(layout::kClasses));
  document.require(classes >= 2, layout::kClasses);
  const auto& labels = document.matrix(layout::kModelLabels, 2);
  for (Index i = 0; i < labels.rows; ++i) {
    const auto [row, value] = fit.labels.emplace_back(Label{labels.row(i)[0], labels.row(i)[1]});
    document.require(
        row >= 0 && (!fit.points || row < fit.points->rows()) && value >= 0 && value < classes,
        layout::kModelLabels);
  }

  if (document.has(layout::surrogate::kMixture.components)) {
    load_surrogate(document, fit);
  } else if (document.has(layout::kMulticlass.components)) {
    fit.multiclass = load_multiclass(document, fit);
  } else {
    fit.mixtures.resize(positives_of(classes).size());
  }
  for (Index k = 0; k < std::ssize(fit.mixtures); ++k) {
    const layout::Mixture fields(std::ssize(fit.mixtures), k);
    for (Index i = 0; i < document.get(fields.components); ++i)
      fit.mixtures[k].push_back(load_component(document, fields.component(i), fit));
    document.require(!fit.mixtures[k].empty(), fields.components);
  }

  if (document.has(layout::bounds::kOffset)) {
    fit.scaling = share(load_box_scaling(document));
    document.require(fit.points && fit.points->cols() == fit.scaling->offset.size(),
                     layout::kModelPoints);
  }
  if (document.has(layout::stream::kSeen)) {  // Each accepted row has a place in the history.
    fit.stream = {document.get(layout::stream::kSeen),
                  std::ssize(document.get(layout::history::kState)),
                  to_matrix(document.get(layout::stream::kWindow))};
  }
  return share(std::move(fit));
}

Snapshot load_snapshot(const Document& document) {
  Snapshot snapshot{.fit = load_fit(document)};
  for (const auto& [row, value] : snapshot.fit->labels)
    snapshot.answers.push_back({snapshot.fit->points ? Query() : Query::row(row), value});
  for (std::size_t i = 0; i < snapshot.fit->values.size(); ++i) {
    if (!std::isnan(snapshot.fit->values[i])) snapshot.answers[i].value = snapshot.fit->values[i];
  }
  return snapshot;
}

CostMatrix load_costs(const Document& document) {
  const Index classes = std::ssize(document.get(layout::kClasses));
  return {to_matrix(document.array(layout::kCosts, classes, classes))};
}

void store_audit(const Audit& audit, Document& document) {
  document.set(layout::audit::kConfusion, to_array(audit.confusion));
  document.set(layout::audit::kExpected, to_array(audit.expected));
  document.set(layout::audit::kCalibration, to_array(audit.calibration));
}

Audit load_audit(const Document& document) {
  const Index classes = std::ssize(document.get(layout::kClasses));
  Audit audit{to_matrix(document.array(layout::audit::kConfusion, classes, classes)),
              to_matrix(document.array(layout::audit::kExpected, classes, classes)),
              to_matrix(document.array(layout::audit::kCalibration, Audit::kBins, Audit::kSums))};
  const auto are_counts = [](const Matrix& table) {
    return table.allFinite() && table.minCoeff() >= 0;
  };
  document.require(
      are_counts(audit.confusion) && are_counts(audit.expected) && are_counts(audit.calibration),
      layout::audit::kConfusion);
  return audit;
}

void store_box(const Bounds& bounds, const Scaling& scaling, Document& document) {
  Texts scales;
  for (const Interval& side : bounds.sides) scales.emplace_back(name_of(side.scale));
  document.set(layout::bounds::kNames, bounds.names);
  document.set(layout::bounds::kCorners, to_array(bounds.corners()));
  document.set(layout::bounds::kScales, scales);
  document.set(layout::bounds::kOffset, to_array(scaling.offset.transpose()));
  document.set(layout::bounds::kUnit, to_array(scaling.unit.transpose()));
  if (!bounds.has_distributions()) return;
  Texts families;
  Array<double> moments{{}, bounds.size(), 2};
  for (const Interval& side : bounds.sides) {
    const Distribution of = side.distribution.value_or(Distribution());
    families.emplace_back(side.distribution ? name_of(of.family) : "uniform");
    moments.values.insert(moments.values.end(), {of.mean, of.sd});
  }
  document.set(layout::bounds::kDistributions, families);
  document.set(layout::bounds::kMoments, moments);
}

Bounds load_bounds(const Document& document) {
  Bounds bounds{{}, document.get(layout::bounds::kNames)};
  const Index size = std::ssize(bounds.names);
  const auto& scales = document.list(layout::bounds::kScales, size);
  document.require(size > 0, layout::bounds::kNames);
  const auto& corners = document.array(layout::bounds::kCorners, 2, size);
  for (Index i = 0; i < size; ++i) {
    bounds.sides.push_back(
        {corners.row(0)[i], corners.row(1)[i], one_of<Scale>("bounds", scales[i], kScaleNames)});
    if (!document.has(layout::bounds::kDistributions)) continue;
    const std::string& family = document.list(layout::bounds::kDistributions, size)[i];
    const double* moments = document.array(layout::bounds::kMoments, size, 2).row(i);
    if (family != "uniform")
      bounds.sides[i].distribution = {one_of<Distribution::Family>("bounds", family, kFamilyNames),
                                      moments[0], moments[1]};
  }
  return bounds;
}

Model load_box_model(const Document& document) {
  const Shared<FitRecord> fit = load_fit(document);
  document.require(fit->scaling != nullptr, layout::bounds::kOffset);
  return Model(share(fit->model(load_costs(document), Dispatcher::in_place())));
}

}  // namespace prospect
