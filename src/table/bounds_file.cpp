#include "table/bounds_file.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_reader.hpp"

namespace prospect {
namespace {

Scale scale_named(const std::string& text) {
  if (text.empty() || text == "lin") return Scale::kLinear;
  if (text == "int") return Scale::kInteger;
  const auto* found = std::ranges::find(kScaleNames, text);
  if (found != kScaleNames.end()) return static_cast<Scale>(found - kScaleNames.begin());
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

}  // namespace

Bounds read_bounds(const std::string& path, const Reading& reading) {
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
    const Interval side{csv.required_number(at[1]), csv.required_number(at[2]), scale};
    validate(side);
    if (reading.rules > 1 && bounds.size() > 1 && lowercase(name).ends_with("total") &&
        Vector{{side.lo, side.hi}}.isApprox(bounds.corners().rowwise().sum()))
      throw InputError(quote(name) + " is the sum of the lines above; remove or rename it");
    bounds.names.push_back(name);
    bounds.sides.push_back(side);
    kParameterLimit.check(bounds.size(), "the file");
  });
  return bounds;
}

void check_within(const Bounds& bounds, const Table& table, const Notes& notes) {
  const Matrix corners = bounds.corners();
  const Rows logged = bounds.logged();
  Rows outside;
  for (Index row = 0; row < table.rows(); ++row) {
    const auto x = table.features.row(row).array();
    for (const Index i : logged) {
      if (x[i] > 0) continue;
      throw InputError(
          fmt::format("{}: {} is {}, but is on a log scale; correct the row, or the scale",
                      table.place(row), quote(bounds.names[i]), x[i]));
    }
    if ((x < corners.row(0).array() || x > corners.row(1).array()).any()) outside.push_back(row);
  }
  if (outside.empty()) return;
  notes(
      fmt::format("{}: {} row(s) lie outside the bounds, this one first; they are used as they are",
                  table.place(outside[0]), outside.size()));
}

}  // namespace prospect
