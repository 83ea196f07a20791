#include <fmt/core.h>

#include <cmath>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/classes.hpp"
#include "table/csv_reader.hpp"

namespace prospect {

Classes classes_of_cost_matrix(const std::string& path) {
  const CsvReader csv(path);
  if (csv.header().size() < 3)
    throw InputError(csv.place() +
                     ": after one first cell the header names each class; give two or more");
  kClassLimit.check(csv.header().size() - 1, csv.name());
  return {{csv.header().begin() + 1, csv.header().end()}};
}

CostMatrix read_cost_matrix(const std::string& path, const Classes& classes) {
  CsvReader csv(path);
  const auto class_of = [&](std::string_view name, Rows& seen) {
    const std::optional<Index> found = classes.classify(name);
    if (found && std::ranges::count(seen, *found) == 0) return seen.emplace_back(*found);
    throw InputError(fmt::format(
        "{}: {} is {}; after one first cell the header names each decision, and each line starts "
        "with its true class",
        csv.place(), quote(name), found ? "there twice" : classes.none_of_them()));
  };
  Rows decisions;
  for (std::size_t i = 1; i < csv.header().size(); ++i) class_of(csv.header()[i], decisions);

  CostMatrix costs = CostMatrix::zero_one(classes.size());
  Rows truths;
  csv.each_row([&] {
    const Index truth = class_of(csv.cell(0), truths);
    for (Index i = 0; i < std::ssize(decisions); ++i) {
      const double cost = csv.number(i + 1).value_or(-1);
      const bool right = decisions[i] == truth;
      if (right ? cost != 0 : !(cost == 0 || (cost >= 1e-98 && cost <= 1e100))) {
        throw InputError(
            fmt::format("column {} is {}; {}", quote(csv.header()[i + 1]), quote(csv.cell(i + 1)),
                        right ? "a right decision costs 0, so subtract its cost from the whole line"
                              : "give a cost from 0 to 1e100"));
      }
      costs.values(truth, decisions[i]) = cost;
    }
  });
  for (Index k = 0; k < classes.size(); ++k) {
    const Costs own = costs.against_rest(k);
    const bool listed = std::ranges::count(truths, k) > 0 && std::ranges::count(decisions, k) > 0;
    if (listed && own.false_positive > 0 && own.false_negative > 0) continue;
    throw InputError(
        fmt::format("{}: the class {} needs a line and a column, each with some cost above 0",
                    csv.name(), quote(classes.names[k])));
  }
  return costs;
}

}  // namespace prospect
