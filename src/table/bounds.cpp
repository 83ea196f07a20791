#include "table/bounds.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/option_values.hpp"
#include "base/text.hpp"
#include "numerics/sobol.hpp"
#include "store/matrices.hpp"
#include "table/csv_reader.hpp"

namespace prospect {
namespace {

using Scale = Bounds::Scale;

Scale scale_named(const std::string& text) {
  if (text.empty() || text == "lin") return Scale::kLinear;
  if (text == "int") return Scale::kInteger;
  const auto* found = std::ranges::find(Bounds::kScaleNames, text);
  if (found != Bounds::kScaleNames.end())
    return static_cast<Scale>(found - Bounds::kScaleNames.begin());
  throw InputError(fmt::format(
      "the scale is {}; give linear, log or integer. A category has no gradient: number it as an "
      "integer if it is ordered, or list the choices in a pool and leave out --anywhere",
      quote(text)));
}

/// The column `scale`; or else, whatever it is called, one with a word such as log or categorical.
std::optional<Index> find_scales(CsvReader& csv, const Rows& taken) {
  std::optional<Index> found = csv.find("scale");
  const Rows others = without(consecutive(std::ssize(csv.header())), taken);
  while (!found && csv.next()) {
    for (const Index column : others) {
      const std::string cell = lowercase(csv.cell(column));
      for (const char* start : {"lin", "log", "ln", "int", "cat"}) {
        if (!found && cell.starts_with(start) && cell.find(' ') == std::string::npos)
          found = column;
      }
    }
  }
  csv.rewind();
  return found;
}

void check_side(double lo, double hi, Scale scale) {
  if (!(-1e100 <= lo && lo < hi && hi <= 1e100))
    throw InputError(
        "lo and hi must be finite numbers, lo the smaller; a parameter that does not vary is left "
        "out");
  if (scale == Scale::kLog && lo <= 0) throw InputError("on a log scale, lo must be above 0");
  if (scale == Scale::kInteger && (lo != std::floor(lo) || hi != std::floor(hi)))
    throw InputError("the bounds of an integer must be whole numbers");
}

}  // namespace

Bounds Bounds::read(const std::string& path, const Reading& reading) {
  constexpr Limit kParameterLimit{1000, "parameters", "fix some of them"};
  CsvReader csv(path, reading);
  Rows at = consecutive(std::ssize(csv.header()));
  if (at.size() >= 3 && is_numeral(csv.header()[1])) {
    csv.drop_header();
  } else {
    at = {csv.require("name", "of each parameter"), csv.require("lo", "its least value"),
          csv.require("hi", "its greatest value")};
    if (const auto scale = find_scales(csv, at)) at.push_back(*scale);
  }

  Bounds bounds;
  csv.require_rows();
  csv.each_row([&] {
    const std::string name(csv.cell(at[0]));
    if (name.empty() || lowercase(name) == "label" || lowercase(name) == "step" ||
        std::ranges::count(bounds.names, lowercase(name), lowercase) > 0)
      throw InputError(quote(name) + " cannot name a parameter; give each a name of its own");
    const Scale scale = scale_named(at.size() > 3 ? lowercase(csv.cell(at[3])) : "");
    const Vector side{{csv.required_number(at[1]), csv.required_number(at[2])}};
    check_side(side[0], side[1], scale);
    if (reading.rules > 1 && bounds.size() > 1 && lowercase(name).ends_with("total") &&
        side.isApprox(bounds.corners.rowwise().sum()))
      throw InputError(quote(name) + " is the sum of the lines above; remove or rename it");
    bounds.names.push_back(name);
    bounds.scales.push_back(scale);
    kParameterLimit.check(bounds.size(), "the file");
    bounds.corners.conservativeResize(2, bounds.size());
    bounds.corners.rightCols(1) = side;
  });
  return bounds;
}

void Bounds::store(Document& document) const {
  Texts texts;
  for (const Scale scale : scales)
    texts.emplace_back(kScaleNames.at(static_cast<std::size_t>(scale)));
  document.set("bounds/names", names);
  document.set("bounds/corners", to_array(corners));
  document.set("bounds/scales", texts);
}

Bounds Bounds::load(const Document& document) {
  Bounds bounds{document.get<Texts>("bounds/names"), {}, {}};
  bounds.corners = to_matrix(document.array<double>("bounds/corners", 2, bounds.size()));
  for (const std::string& text : document.get<Texts>("bounds/scales"))
    bounds.scales.push_back(scale_named(text));
  document.require(bounds.size() > 0 && bounds.scales.size() == bounds.names.size(), "bounds");
  return bounds;
}

void Bounds::check(const Table& table, const Notes& notes) const {
  Rows outside;
  for (Index row = 0; row < table.rows(); ++row) {
    const auto x = table.features.row(row).array();
    for (const Index i : logged()) {
      if (x[i] > 0) continue;
      throw InputError(
          fmt::format("{}: {} is {}, but is on a log scale; correct the row, or the scale",
                      table.place(row), quote(names[i]), x[i]));
    }
    if ((x < corners.row(0).array() || x > corners.row(1).array()).any()) outside.push_back(row);
  }
  if (outside.empty()) return;
  notes(
      fmt::format("{}: {} row(s) lie outside the bounds, this one first; they are used as they are",
                  table.place(outside[0]), outside.size()));
}

Rows Bounds::logged() const {
  Rows all = consecutive(size());
  std::erase_if(all, [&](Index i) { return scales[i] != Scale::kLog; });
  return all;
}

Vector Bounds::at(const Vector& shares) const {
  return Vector::NullaryExpr(size(), [&](Index i) {
    const double lo = corners(0, i);
    const double hi = corners(1, i);
    if (scales[i] == Scale::kLog) return std::exp(std::lerp(std::log(lo), std::log(hi), shares[i]));
    const double overhang = scales[i] == Scale::kInteger ? 0.5 : 0;  // The ends get a full share.
    return std::lerp(lo - overhang, hi + overhang, shares[i]);
  });
}

Matrix Bounds::sample(Index count, std::uint64_t seed) const {
  Sobol sobol(size(), seed);
  Matrix points(count, size());
  Vector shares(size());
  for (auto point : points.rowwise()) {
    sobol.advance();
    for (double& share : shares) share = sobol.uniform();
    point = at(shares);
  }
  return confine(std::move(points));
}

Matrix Bounds::confine(Matrix points) const {
  for (Index i = 0; i < size(); ++i) {
    const double lo = corners(0, i);
    const double hi = corners(1, i);
    for (double& x : points.col(i)) {
      // A point on a face should print as the bound, whatever rounding did on the way.
      const double slack = 1e-12 * (scales[i] == Scale::kLog ? std::abs(x) : hi - lo);
      if (scales[i] == Scale::kInteger) x = std::round(x) + 0.0;
      x = x < lo + slack ? lo : x > hi - slack ? hi : x;
    }
  }
  return points;
}

}  // namespace prospect
