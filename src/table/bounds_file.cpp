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

/// Returns the column `scale`, or else a column outside `taken` that has a word such as log or
/// categorical. Rewinds the reader.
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

/// The columns of a file that names each parameter's distribution. Only the first is required.
struct DistributionColumns {
  Index family;
  std::optional<Index> mean, sd, lo, hi, scale;

  DistributionColumns(const CsvReader& csv, Index family_column)
      : family(family_column),
        mean(csv.find("mean")),
        sd(csv.find("sd") ? csv.find("sd") : csv.find("std")),
        lo(csv.find("lo")),
        hi(csv.find("hi")),
        scale(csv.find("scale")) {}

  /// Reads the present row. A side that is left open ends six standard deviations out.
  Interval read(CsvReader& csv) const {
    const auto text = [&](std::optional<Index> column) {
      return column ? lowercase(csv.cell(*column)) : "";
    };
    std::string name = text(family);
    std::erase_if(name, [](char c) { return c == '-' || c == '_' || c == ' '; });
    const auto number = [&](std::optional<Index> column, std::string_view heading) {
      if (!text(column).empty()) return csv.required_number(*column);
      throw InputError(fmt::format("a {} parameter needs a number in the column {}",
                                   name.empty() ? "uniform" : name, quote(heading)));
    };
    if (name.empty() || name == "uniform" || name == "loguniform")
      return {number(lo, "lo"), number(hi, "hi"),
              name == "loguniform" ? Scale::kLog : scale_named(text(scale))};
    if (name == "gaussian") name = "normal";
    const auto* found = std::ranges::find(kFamilyNames, name);
    if (found == kFamilyNames.end()) {
      throw InputError(
          fmt::format("the distribution is {}; give uniform, normal or lognormal, or draw the rows "
                      "yourself and give them as --targets",
                      quote(csv.cell(family))));
    }
    const Distribution of{static_cast<Distribution::Family>(found - kFamilyNames.begin()),
                          number(mean, "mean"), number(sd, "sd")};
    validate(of);
    const auto end = [&](std::optional<Index> column, double z) {
      return text(column).empty() ? value_at(of, z) : csv.required_number(*column);
    };
    const bool logged =
        text(scale).empty() && of.family == Distribution::Family::kLogNormal && end(lo, -6) > 0;
    return {end(lo, -6), end(hi, 6), logged ? Scale::kLog : scale_named(text(scale)), of};
  }
};

}  // namespace

Bounds read_bounds(const std::string& path, const Reading& reading) {
  constexpr Limit kParameterLimit{1000, "parameters", "fix some of them"};
  CsvReader csv(path, reading);
  Rows at = consecutive(std::ssize(csv.header()));
  std::optional<DistributionColumns> distributions;
  if (const auto column = csv.find("distribution"); column && reading.rules > 1) {
    at = {csv.require("name", "of each parameter")};
    distributions.emplace(csv, *column);
  } else if (at.size() >= 3 && !csv.header()[0].empty() && is_numeral(csv.header()[1])) {
    // The first line is a parameter. If it had no first cell, it could be a header above row names.
    csv.drop_header();
    if (reading.rules > 1) at = consecutive(std::ssize(csv.header()));  // With an empty last cell.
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
    const Interval side =
        distributions ? distributions->read(csv)
                      : Interval{csv.required_number(at[1]), csv.required_number(at[2]), scale};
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
