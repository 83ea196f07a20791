#include "store/snapshot.hpp"

#include <fmt/format.h>

#include "base/option_values.hpp"
#include "store/matrices.hpp"

namespace prospect {
namespace {

std::string group_of(Index classifiers, Index k) {
  return classifiers == 1 ? "model/" : fmt::format("model/class-{}/", k);
}

void store_component(const FitRecord::Component& component, const std::string& group,
                     Document& document) {
  const auto list = [](const auto& values) {
    return std::vector(values.data(), values.data() + values.size());
  };
  const Covariance& covariance = component.prior.covariance;
  const FeatureView& view = covariance.view;
  document.set(group + "weight", component.weight);
  document.set(group + "kernel", name_of(covariance.kernel()));
  document.set(group + "signal_variance", covariance.signal_variance);
  document.set(group + "mean", component.prior.mean);
  document.set(group + "offset_variance", covariance.offset_variance);
  document.set(group + "length_scale", Array<double>{list(view.length_scale)});
  document.set(group + "axes", Array<double>{list(view.axes), view.axes.rows(), view.features()});
  document.set(group + "site_tau", Array<double>{list(component.sites.tau)});
  document.set(group + "site_nu", Array<double>{list(component.sites.nu)});
}

FitRecord::Component load_component(const Document& document, const std::string& group,
                                    const FitRecord& fit) {
  const auto number = [&](const char* name) { return document.get<double>(group + name); };
  const auto list = [&](const char* name, Index size) -> Vector {
    return to_matrix(document.array<double>(group + name, size));
  };
  const Index features = document.get<Array<double>>(group + "length_scale").rows;
  const auto kernel =
      one_of<Kernel>("kernel", document.get<std::string>(group + "kernel"), kKernelNames);
  document.require(kernel != Kernel::kAuto, group + "kernel");
  const Covariance covariance{
      {list("length_scale", features),
       to_matrix(document.matrix<double>(group + "axes", features))},
      number("signal_variance"),
      number("offset_variance"),
      shape_of(kernel),
      fit.points && fit.points->cols() == 2 * features};  // A pair is two items side by side.
  document.require(!fit.points || fit.points->cols() == covariance.width(), group);
  const Index labels = std::ssize(fit.labels);
  return {number("weight"),
          {covariance, number("mean")},
          {list("site_tau", labels), list("site_nu", labels)}};
}

Scaling load_scaling(const Document& document) {
  const Bounds bounds = load_bounds(document);
  const auto line = [&](const char* name) -> Vector {
    return to_matrix(document.array<double>(name, 1, bounds.size())).transpose();
  };
  return {line("bounds/offset"), line("bounds/unit"), {}, bounds.logged()};
}

}  // namespace

void store_fit(const FitRecord& fit, Document& document) {
  if (fit.points) document.set("model/points", to_array(*fit.points));
  Array<Index> labels{{}, std::ssize(fit.labels), 2};
  for (const auto& [row, value] : fit.labels)
    labels.values.insert(labels.values.end(), {row, value});
  document.set("model/labels", labels);
  for (Index k = 0; k < std::ssize(fit.mixtures); ++k) {
    const std::string group = group_of(std::ssize(fit.mixtures), k);
    document.set(group + "components", std::ssize(fit.mixtures[k]));
    for (std::size_t i = 0; i < fit.mixtures[k].size(); ++i)
      store_component(fit.mixtures[k][i], fmt::format("{}{}/", group, i), document);
  }
  if (!fit.stream) return;
  document.set("stream/seen", fit.stream->seen);
  document.set("stream/window", to_array(fit.stream->window));
}

Shared<FitRecord> load_fit(const Document& document) {
  FitRecord fit;
  if (document.has("model/points"))
    fit.points = freeze(to_matrix(document.get<Array<double>>("model/points")));
  const Index classes = std::ssize(document.get<Texts>("classes"));
  document.require(classes >= 2, "classes");
  const auto& labels = document.matrix<Index>("model/labels", 2);
  for (Index i = 0; i < labels.rows; ++i) {
    const auto [row, value] = fit.labels.emplace_back(Label{labels.row(i)[0], labels.row(i)[1]});
    document.require(
        row >= 0 && (!fit.points || row < fit.points->rows()) && value >= 0 && value < classes,
        "model/labels");
  }

  fit.mixtures.resize(positives_of(classes).size());
  for (Index k = 0; k < std::ssize(fit.mixtures); ++k) {
    const std::string group = group_of(std::ssize(fit.mixtures), k);
    for (Index i = 0; i < document.get<Index>(group + "components"); ++i)
      fit.mixtures[k].push_back(load_component(document, fmt::format("{}{}/", group, i), fit));
    document.require(!fit.mixtures[k].empty(), group + "components");
  }

  if (document.has("bounds/offset")) {
    fit.scaling = share(load_scaling(document));
    document.require(fit.points && fit.points->cols() == fit.scaling->offset.size(),
                     "model/points");
  }
  if (document.has("stream/seen")) {  // Each accepted row has a place in the history.
    fit.stream = {document.get<Index>("stream/seen"),
                  std::ssize(document.get<Texts>("history/state")),
                  to_matrix(document.get<Array<double>>("stream/window"))};
  }
  return share(std::move(fit));
}

Snapshot load_snapshot(const Document& document) {
  Snapshot snapshot{.fit = load_fit(document)};
  for (const auto& [row, value] : snapshot.fit->labels)
    snapshot.answers.push_back({snapshot.fit->points ? Query() : Query::row(row), value});
  return snapshot;
}

void store_box(const Bounds& bounds, const Scaling& scaling, Document& document) {
  Texts scales;
  for (const Interval& side : bounds.sides) scales.emplace_back(name_of(side.scale));
  document.set("bounds/names", bounds.names);
  document.set("bounds/corners", to_array(bounds.corners()));
  document.set("bounds/scales", scales);
  document.set("bounds/offset", to_array(scaling.offset.transpose()));
  document.set("bounds/unit", to_array(scaling.unit.transpose()));
}

Bounds load_bounds(const Document& document) {
  Bounds bounds{{}, document.get<Texts>("bounds/names")};
  const Index size = std::ssize(bounds.names);
  const auto& scales = document.get<Texts>("bounds/scales");
  document.require(size > 0 && std::ssize(scales) == size, "bounds");
  const auto& corners = document.array<double>("bounds/corners", 2, size);
  for (Index i = 0; i < size; ++i) {
    bounds.sides.push_back(
        {corners.row(0)[i], corners.row(1)[i], one_of<Scale>("bounds", scales[i], kScaleNames)});
  }
  return bounds;
}

Model load_box_model(const Document& document) {
  const Shared<FitRecord> fit = load_fit(document);
  const Index classes = std::ssize(document.get<Texts>("classes"));
  document.require(fit->scaling != nullptr, "bounds/offset");
  return Model(share(FittedModel{fit->scaling,
                                 {to_matrix(document.array<double>("costs", classes, classes))},
                                 fit->rebuild(Examples::of(*fit->points, fit->labels))}));
}

}  // namespace prospect
