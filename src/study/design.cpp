#include "study/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/held_tables.hpp"
#include "table/text_file.hpp"

namespace prospect {

Rows Design::known() const {
  Rows rows = consecutive(data.size());
  std::erase_if(rows, [&](Index row) { return data.classes[row] < 0; });
  return rows;
}

Index Design::smallest_pool() const {
  Index smallest = pool_size;
  for (const Rows& fold : folds) smallest = std::min(smallest, std::ssize(fold));
  return smallest;
}

void Design::validate() const {
  if (const Index smallest = smallest_pool(); start >= smallest) {
    throw InputError(fmt::format("--start is {}, but a pool has only {} rows; choose 0 to {}",
                                 *start, smallest, smallest - 1));
  }
  if (!generator.empty()) return;
  const Rows rows = known();
  if (data.distinct_classes() < 2) {
    throw InputError(
        fmt::format("the table has {} labels, not of both classes; a study needs a labelled table",
                    rows.size()));
  }
  if (pool_size <= data.distinct_classes()) {
    throw InputError(fmt::format("a pool of {} is too small for {} classes; raise --pool-size",
                                 pool_size, data.distinct_classes()));
  }
  Index largest_fold = 0;
  for (const Rows& fold : folds) largest_fold = std::max(largest_fold, std::ssize(fold));
  const Index usable = std::ssize(rows) - (test.size() > 0 ? 0 : 1);
  if (largest_fold > usable) {
    throw InputError("a fold holds every labelled row, so none is left to test on; give --test");
  }
  if (usable < 3) {
    throw InputError(fmt::format(
        "the table has {} labelled rows; a study needs 3 for its pool, and more to test on",
        rows.size()));
  }
  if (const Index most = folds.empty() ? usable : largest_fold; pool_size > most) {
    throw InputError(fmt::format("--pool-size is {}, but {}; choose 3 to {}", pool_size,
                                 folds.empty()
                                     ? fmt::format("the table has {} labelled rows", rows.size())
                                     : "no fold is that large",
                                 most));
  }
}

std::vector<Rows> read_folds(const std::string& path, const Examples& data,
                             const Reading& reading) {
  const auto held = held_frame(path, reading);
  const std::string text =
      held ? held->rows : decode_text(printable(path), read_file(path), reading);
  std::vector<Rows> folds;
  Index number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    std::string line(take_line(rest));
    const std::string place = fmt::format("{}:{}", printable(path), ++number);
    std::ranges::replace_if(
        line, [](char c) { return c == ';' || c == '\t' || c == ' ' || c == '"'; }, ',');
    Rows fold;
    for (const std::string& cell : split(line, ',')) {
      if (cell.empty()) continue;
      const double row = parse_number(cell).value_or(-1);
      if (!(row >= 0 && row < static_cast<double>(data.size())) || row != std::floor(row)) {
        throw InputError(fmt::format("{}: {} is no row of the table; list rows from 0 to {}", place,
                                     quote(cell), data.size() - 1));
      }
      if (data.classes[std::llround(row)] >= 0) fold.push_back(std::llround(row));
    }
    if (fold.empty()) continue;
    Rows sorted = fold;
    std::ranges::sort(sorted);
    if (const auto twice = std::ranges::adjacent_find(sorted); twice != sorted.end()) {
      throw InputError(fmt::format("{}: row {} is listed twice; list each once", place, *twice));
    }
    if (data.subset(fold).distinct_classes() < 2) {
      throw InputError(
          fmt::format("{}: the fold has one class only; it needs rows of both", place));
    }
    folds.push_back(std::move(fold));
  }
  if (folds.empty()) {
    throw InputError(
        fmt::format("{} is empty; give a line of row numbers for each fold", printable(path)));
  }
  return folds;
}

}  // namespace prospect
