#include "table/cost_matrix.hpp"

#include <fmt/format.h>

#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_reader.hpp"

namespace prospect {

namespace {

/// The column that names each line's true class, and its cells.
struct TruthColumn {
  Index column = 0;
  std::vector<std::string> cells;
};

/// Finds the column whose cells name the most other columns. A column with a heading wins a tie,
/// because an index that pandas saved has none. Rewinds the reader.
TruthColumn find_truths(CsvReader& csv) {
  const std::vector<std::string>& header = csv.header();
  if (header.size() < 3) {
    throw InputError(csv.place() +
                     ": after one first cell the header names each class; give two or more");
  }
  std::vector<std::vector<std::string>> columns(header.size());
  while (csv.next()) {
    for (std::size_t i = 0; i < header.size(); ++i) columns[i].emplace_back(csv.cells()[i]);
    kClassLimit.check(columns[0].size(), csv.name());
  }
  csv.rewind();
  std::multiset<std::string> headings;
  for (const std::string& name : header) headings.insert(label_key(name));
  const auto merit = [&](Index i) {
    std::set<std::string> named;
    for (const std::string& cell : columns[i]) {
      const std::string key = label_key(cell);
      if (!key.empty() && headings.count(key) > (key == label_key(header[i]) ? 1U : 0U))
        named.insert(exact_key(cell));
    }
    return std::pair(named.size(), !named.empty() && !header[i].empty());
  };
  const Index best = std::ranges::max(consecutive(std::ssize(header)), {}, merit);
  return {best, columns[best]};
}

}  // namespace

Classes classes_of_cost_matrix(const std::string& path, const Reading& reading,
                               const std::vector<LabelCells>& labels) {
  CsvReader csv(path, reading);
  const TruthColumn truths = find_truths(csv);
  std::set<std::string> keys;
  for (const std::string& cell : truths.cells) keys.insert(label_key(cell));
  for (const LabelCells& file : labels) {
    for (const LabelCells::Entry& entry : file.entries) keys.insert(label_key(entry.text));
  }
  Classes classes{{}};
  for (const Index i : without(consecutive(std::ssize(csv.header())), {truths.column})) {
    const std::string& name = csv.header()[i];
    if (!name.empty() && keys.contains(label_key(name))) classes.names.push_back(name);
  }
  for (const std::string& cell : truths.cells) {
    if (!cell.empty() && !classes.classify(cell)) classes.names.push_back(cell);
  }
  if (classes.size() >= 2) return classes;
  throw InputError(csv.name() + " needs a line and a column for each of two or more classes");
}

CostMatrix read_cost_matrix(const std::string& path, const Classes& classes, const Reading& reading,
                            const Notes& notes) {
  CsvReader csv(path, reading);
  const Index truth_column = find_truths(csv).column;
  const auto class_of = [&](std::string_view name, Rows& seen) {
    const std::optional<Index> found = classes.classify(name);
    if (found && std::ranges::count(seen, *found) == 0) return seen.emplace_back(*found);
    throw InputError(fmt::format(
        "{}: {} is {}; the header names each decision, and one column names each line's true class",
        csv.place(), quote(name), found ? "there twice" : classes.none_of_them()));
  };
  std::vector<std::string> passed_over;
  Rows at;
  for (const Index i : without(consecutive(std::ssize(csv.header())), {truth_column})) {
    const std::string& name = csv.header()[i];
    if (classes.classify(name)) {
      at.push_back(i);
    } else if (!name.empty()) {
      passed_over.push_back(name);
    }
  }
  Rows decisions;
  for (const Index i : at) class_of(csv.header()[i], decisions);
  if (notes && !passed_over.empty()) {
    notes(fmt::format("{}: column {} names no class, and is passed over", csv.name(),
                      quote_all(passed_over)));
  }

  CostMatrix costs = CostMatrix::zero_one(classes.size());
  Rows truths;
  csv.each_row([&] {
    const Index truth = class_of(csv.cell(truth_column), truths);
    for (Index i = 0; i < std::ssize(decisions); ++i) {
      const bool right = decisions[i] == truth;
      const bool blank = csv.cell(at[i]).empty() || csv.cell(at[i]) == "-";
      const double cost = right && blank ? 0 : csv.required_number(at[i]);
      if (right ? cost != 0 : !(cost == 0 || (cost >= 1e-98 && cost <= 1e100))) {
        throw InputError(
            fmt::format("column {} is {}; {}", quote(csv.header()[at[i]]), quote(csv.cell(at[i])),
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
