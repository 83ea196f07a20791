#include "table/row_files.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/arrays.hpp"
#include "table/csv_reader.hpp"

namespace prospect {
namespace {

class RowFinder {
 public:
  /// With `bare`, the first column holds the keys whatever it is called.
  RowFinder(const CsvReader& csv, const Table& pool, const TableOptions& options, bool bare)
      : csv_(csv), pool_(pool) {
    std::optional<Index> column;
    // In our own output the ids are under "id", and "row" and "line" are something else.
    const std::string name = lowercase(options.id_column.value_or(""));
    if (!pool.ids.empty() && (name == "row" || name == "line")) column = csv.find("id");
    if (!pool.ids.empty() && !column) column = csv.find(*options.id_column);
    if (!pool.ids.empty() && !column) column = csv.find("id");
    by_id_ = column.has_value();
    if (!column) column = csv.find("row");
    if (!column && !(bare && csv.header().size() == 1)) {
      throw InputError(fmt::format(
          "{} does not say which rows it means: its columns are {}; give it a column {}",
          csv.name(), quote_all(csv.header()),
          pool.ids.empty() ? "'row', or name the pool's ids with --id-column"
                           : quote(*options.id_column)));
    }
    headless_ = !column;
    by_id_ = by_id_ || (headless_ && !pool.ids.empty());
    column_ = column.value_or(0);
    for (Index row = 0; by_id_ && row < pool.rows(); ++row) rows_.emplace(pool.ids[row], row);
  }

  /// Whether the first line, too, names a row.
  [[nodiscard]] bool headless() const { return headless_; }

  [[nodiscard]] Index present_row() const { return find(csv_.cell(column_)); }

  [[nodiscard]] Index find(std::string_view key) const {
    if (!by_id_) {
      const double row = parse_number(key).value_or(-1);
      if (row >= 0 && row < static_cast<double>(pool_.rows()) && row == std::floor(row))
        return std::llround(row);
      throw InputError(
          fmt::format("{}: {} is no row of {}; give 0 to {}, or use ids with --id-column",
                      csv_.place(), quote(key), pool_.name, pool_.rows() - 1));
    }
    if (!rows_.contains(key)) key = unguarded(key);
    const auto [first, end] = rows_.equal_range(key);
    if (first == end || key.empty()) {
      throw InputError(fmt::format("{}: no row of {} has the id {}; correct it, or remove the line",
                                   csv_.place(), pool_.name, quote(key)));
    }
    if (std::next(first) != end) {
      throw InputError(fmt::format("{}: the id {} stands at both {} and {}; give each row its own",
                                   csv_.place(), quote(key), pool_.place(std::next(first)->second),
                                   pool_.place(first->second)));
    }
    return first->second;
  }

 private:
  const CsvReader& csv_;
  const Table& pool_;
  bool by_id_ = false;
  bool headless_ = false;
  Index column_ = 0;
  std::unordered_multimap<std::string_view, Index> rows_;
};

}  // namespace

Rows read_row_list(const std::string& path, const Table& pool, const TableOptions& options) {
  std::string text = read_file(path);
  if (trim(text).empty()) return {};
  CsvReader csv(printable(path), std::move(text));
  const RowFinder finder(csv, pool, options, true);
  Rows rows;
  if (finder.headless()) rows.push_back(finder.find(csv.header()[0]));
  while (csv.next()) rows.push_back(finder.present_row());
  return united(std::move(rows), {});
}

Labels read_label_file(const std::string& path, const Table& pool, const TableOptions& options) {
  if (is_array_file(path)) return read_array_labels(path, pool);
  CsvReader csv(path);
  const RowFinder finder(csv, pool, options, false);
  const std::string name = options.label_column.value_or("label");
  const auto column = csv.find(name) ? csv.find(name) : csv.find("label");
  if (!column) {
    throw InputError(
        fmt::format("{} has no column {}; its columns are {}. Rename one, or give --label-column",
                    csv.name(), quote(name), quote_all(csv.header())));
  }
  Labels labels{csv.name(), {}};
  while (csv.next()) {
    const Index row = finder.present_row();
    if (!csv.cell(*column).empty())
      labels.entries.push_back({row, std::string(csv.cell(*column)), csv.line()});
  }
  return labels;
}

}  // namespace prospect
