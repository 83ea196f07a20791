#include "store/whole_model.hpp"

#include "store/matrices.hpp"
#include "store/snapshot.hpp"

namespace prospect {
namespace {

/// A MemberWriter copies one member of a scaling or a map to a dataset.
struct MemberWriter {
  Document& document;

  void operator()(const layout::Integers& field, const Rows& rows) const {
    document.set(field, {rows});
  }
  void operator()(const layout::Reals& field, const Vector& list) const {
    document.set(field, {{list.begin(), list.end()}});
  }
  void operator()(const layout::Reals& field, const Matrix& table) const {
    document.set(field, to_array(table));
  }
  void operator()(const layout::Reals& field, const PaddedMatrix<double>& table) const {
    document.set(field, to_array(table.view()));
  }
};

/// A MemberReader copies a dataset back to the member.
struct MemberReader {
  const Document& document;

  void operator()(const layout::Integers& field, Rows& rows) const {
    rows = document.get(field).values;
  }
  void operator()(const layout::Reals& field, Vector& list) const {
    list = to_matrix(document.matrix(field, -1));
  }
  void operator()(const layout::Reals& field, Matrix& table) const {
    table = to_matrix(document.get(field));
  }
  void operator()(const layout::Reals& field, PaddedMatrix<double>& table) const {
    const Matrix plain = to_matrix(document.get(field));
    table = {plain.rows(), plain.cols()};
    table.view() = plain;
  }
};

/// Each of these calls copy(field, member) for all members of its first argument.
void each_member(Scaling& scaling, const auto& copy) {
  copy(layout::scaling::kOffset, scaling.offset);
  copy(layout::scaling::kUnit, scaling.unit);
  copy(layout::scaling::kAxes, scaling.axes);
  copy(layout::scaling::kLogged, scaling.logged);
}

void each_member(QuantileMap& map, const layout::ViewMaps& in, const auto& copy) {
  const auto archive = [&](Rows& columns, Matrix& knots, Matrix& levels, Matrix& slopes) {
    copy(in.columns, columns);
    copy(in.knots, knots);
    copy(in.levels, levels);
    copy(in.slopes, slopes);
  };
  map.fields(archive);
}

void each_member(NeighbourMap& map, const layout::ViewMaps& in, const auto& copy) {
  const auto archive = [&](Vector& centre, Vector& scale, PaddedMatrix<double>& landmarks,
                           Vector& half_norms, Matrix& pulls) {
    copy(in.centre, centre);
    copy(in.scale, scale);
    copy(in.landmarks, landmarks);
    copy(in.half_norms, half_norms);
    copy(in.pulls, pulls);
  };
  map.fields(archive);
}

layout::ViewMaps maps_of(const FeatureView& view) {
  return layout::ViewMaps(kViewNames.at(static_cast<std::size_t>(view.kind)));
}

template <class Map>
void store_map(const Shared<Map>& map, const layout::ViewMaps& in, Document& document) {
  if (!map) return;
  Map copy = *map;
  each_member(copy, in, MemberWriter{document});
}

/// Returns the stored map, or null if the document lacks `mark`, which is one of the map's fields.
template <class Map>
Shared<Map> load_map(const Document& document, const layout::ViewMaps& in, const Path& mark,
                     Index features) {
  if (!document.has(mark)) return {};
  Map map;
  each_member(map, in, MemberReader{document});
  document.require(map.suits(features), mark);
  return share(std::move(map));
}

/// Returns the stored scaling, whose output must have `features` columns.
Scaling load_whole_scaling(const Document& document, Index features) {
  Scaling scaling;
  each_member(scaling, MemberReader{document});
  const Index columns = scaling.offset.size();
  document.require(
      scaling.unit.size() == columns &&
          (scaling.projects() ? scaling.axes.rows() == columns && scaling.axes.cols() == features
                              : columns == features) &&
          std::ranges::all_of(scaling.logged, [&](Index i) { return i >= 0 && i < columns; }),
      layout::scaling::kOffset);
  return scaling;
}

}  // namespace

void store_model(const FittedModel& model, const Numbers& numbers, Document& document) {
  FitRecord fit = FitRecord::whole(model, numbers);
  store_fit(fit, document);
  document.set(layout::kCosts, to_array(model.costs.values));
  Scaling scaling = *model.scaling;
  each_member(scaling, MemberWriter{document});
  for (const Prior* prior : fit.priors()) {
    const FeatureView& view = prior->covariance.view;
    store_map(view.quantiles, maps_of(view), document);
    store_map(view.neighbours, maps_of(view), document);
  }
}

FittedModel load_model(const Document& document, Dispatcher& dispatcher) {
  FitRecord fit = *load_fit(document);
  document.require(fit.points != nullptr, layout::kModelPoints);
  const Index features = fit.points->cols();
  fit.scaling = share(load_whole_scaling(document, features));
  std::map<ViewKind, FeatureView> mapped;  // Components of one kind share their maps.
  for (Prior* prior : fit.priors()) {
    FeatureView& view = prior->covariance.view;
    const auto [known, is_new] = mapped.try_emplace(view.kind);
    if (const layout::ViewMaps in = maps_of(view); is_new) {
      known->second.quantiles = load_map<QuantileMap>(document, in, in.knots, features);
      known->second.neighbours = load_map<NeighbourMap>(document, in, in.landmarks, features);
    }
    view.quantiles = known->second.quantiles;
    view.neighbours = known->second.neighbours;
  }
  return fit.model(load_costs(document), dispatcher);
}

}  // namespace prospect
