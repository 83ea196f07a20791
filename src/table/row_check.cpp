#include "table/row_check.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "base/text.hpp"
#include "table/amounts.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

constexpr std::string_view kShownPrefix = "pool_";

/// The columns of figures that `suggest`, `predict` and `run` print.
constexpr std::array<std::string_view, 9> kFigureNames = {
    "p",    "score",    "risk",  "present_risk", "latent_mean", "latent_variance",
    "step", "accuracy", "saving"};

/// Returns the pool's column that a file's `id` was copied from, if there is no --id-column. It is
/// the pool's own `id`, or the column that was --id-column when the file was written: whichever
/// holds more of the file's ids. Rewinds the reader.
std::optional<PoolColumn> find_source_of_ids(CsvReader& csv, Index column, const Table& pool) {
  std::set<std::string> ids;
  while (csv.next()) ids.insert(exact_key(escaped_cell(csv.cell(column))));
  csv.rewind();
  std::optional<PoolColumn> best =
      csv.find("pool_id") ? std::nullopt : PoolColumn::find(pool, "id");
  const auto found_in = [&](const PoolColumn& candidate) {
    std::set<std::string> found;
    for (Index row = 0; row < pool.rows(); ++row) {
      const std::string key = exact_key(escaped_cell(candidate.text(row)));
      // A value that several rows have is no id.
      if (!key.empty() && ids.contains(key) && !found.insert(key).second) return std::size_t{0};
    }
    return found.size();
  };
  std::size_t most = best ? found_in(*best) : 0;
  for (const std::string& name : pool.other_names) {
    const std::optional<PoolColumn> candidate = PoolColumn::find(pool, name);
    if (!candidate || name.empty() || lowercase(name) == "id") continue;
    if (const std::size_t count = found_in(*candidate); count > most) {
      most = count;
      best = candidate;
    }
  }
  return best;
}

}  // namespace

std::string prefixed_heading(const std::string& name) { return std::string(kShownPrefix) + name; }

std::string shown_heading(const std::string& name) {
  const std::string lower = lowercase(name);
  for (const char* ours : {"", "row", "line", "id", "p", "score", "risk", "present_risk"}) {
    if (lower == ours) return prefixed_heading(name);
  }
  return name;
}

bool is_own_output(const CsvReader& csv, const Table& pool) {
  const auto is_ours = [&](std::string_view name) {
    return csv.find(name) && !PoolColumn::find(pool, name);
  };
  return csv.find("row") && (is_ours("present_risk") || is_ours("latent_variance") ||
                             is_ours("saving") || (is_ours("p") && is_ours("score")));
}

RowCheck::RowCheck(CsvReader& csv, const Table& pool, Index key, bool by_id)
    : csv_(csv), pool_(pool), key_(key), by_id_(by_id) {
  const std::string key_name = lowercase(csv.header()[key]);
  for (Index i = 0; i < std::ssize(csv.header()); ++i) {
    const std::string& heading = csv.header()[i];
    const std::string name = lowercase(heading);
    // A figure's name may be the pool's too, and then nothing says whose values it holds.
    if (i == key || name.empty() || name == "row" || name == "label" ||
        name == lowercase(pool.label_name) || std::ranges::count(kFigureNames, name) > 0 ||
        (name.starts_with("p_") && is_own_output(csv, pool)))
      continue;
    std::optional<PoolColumn> original = PoolColumn::find(pool, heading);
    if (name == "line") {
      if (!by_id) std::tie(line_, own_line_) = std::pair(i, original);
      continue;
    }
    if (name == "id") original = by_id ? std::nullopt : find_source_of_ids(csv, i, pool);
    if (!original && name.starts_with(kShownPrefix))
      original = PoolColumn::find(pool, std::string_view(heading).substr(kShownPrefix.size()));
    if (original) copies_.push_back({i, *original});
  }

  if ((key_name != "row" && key_name != "id") || is_own_output(csv, pool) ||
      csv.find(prefixed_heading(key_name)))
    return;
  if (const std::optional<PoolColumn> own = PoolColumn::find(pool, key_name)) {
    for (Index row = 0; row < pool.rows(); ++row)
      rows_by_own_key_.emplace(exact_key(own->text(row)), row);
  }
}

bool RowCheck::prefers(Index row, Index other) const {
  return std::ranges::any_of(copies_, [&](const Copy& copy) {
    const std::string_view cell = csv_.cell(copy.column);
    return copy.original.compare(row, cell) == Agreement::kSame &&
           (other < 0 || copy.original.compare(other, cell) == Agreement::kDifferent);
  });
}

std::string RowCheck::ambiguous_key(Index row) const {
  const auto [first, end] = rows_by_own_key_.equal_range(exact_key(csv_.cell(key_)));
  // A value that several rows have, as the row of a plate, could not have been meant as a key.
  if (first == end || std::next(first) != end || first->second == row) return "";
  const bool on_its_line =
      line_ && row < std::ssize(pool_.lines) &&
      parse_numeral(csv_.cell(*line_)) == static_cast<double>(pool_.lines[row]);
  if (on_its_line || prefers(row, first->second)) return "";
  const std::string& name = csv_.header()[key_];
  return fmt::format(
      "{} {} may mean {}, or by the pool's own column {} it may mean {}. For that column, give "
      "--id-column {}; or else {}",
      printable(name), printable(csv_.cell(key_)), pool_.place(row), quote(name),
      pool_.place(first->second), printable(name),
      by_id_ ? "name this one as --id-column does" : "keep the `line` that prospect prints");
}

std::string RowCheck::differing_cell(Index row) const {
  for (const auto& [column, original] : copies_) {
    if (original.compare(row, csv_.cell(column)) != Agreement::kDifferent) continue;
    const std::string text = original.text(row);
    std::string fault = fmt::format("{} is {}, but {} has {}", quote(csv_.header()[column]),
                                    quote(csv_.cell(column)), pool_.place(row),
                                    text.empty() ? "another value" : quote(text));
    if (by_id_) return fault;
    const bool is_id = lowercase(csv_.header()[column]).ends_with("id");
    return fmt::format(
        "{} in row {}. If the pool's rows have changed since this file was written, {}; if only "
        "the value has, remove this column from the file",
        fault, row,
        is_id ? "join by the ids with --id-column " + printable(original.name())
              : "join by ids with --id-column, or give the pool as it was");
  }
  return "";
}

std::string RowCheck::differing_line(Index row) const {
  if (!line_ || row >= std::ssize(pool_.lines)) return "";
  const std::string_view cell = csv_.cell(*line_);
  const std::optional<Amount> amount = parse_amount(cell);  // It may have thousands separators.
  const auto line = static_cast<double>(pool_.lines[row]);
  if (!amount || amount->with_point == line || amount->with_comma == line ||
      (own_line_ && own_line_->compare(row, cell) == Agreement::kSame))
    return "";
  // A title or a blank line moves the lines and not the rows. Another cell may show that.
  const auto there = std::ranges::lower_bound(pool_.lines, amount->value('.').value_or(0), {},
                                              [](Index i) { return static_cast<double>(i); });
  const bool is_row =
      there != pool_.lines.end() && static_cast<double>(*there) == amount->value('.');
  if (prefers(row, is_row ? there - pool_.lines.begin() : -1)) return "";
  return fmt::format(
      "'line' is {}, but row {} is at {}. If the pool's rows have changed since this file was "
      "written, join by ids with --id-column, or give the pool as it was; if they have only moved "
      "together, remove this column from the file",
      quote(cell), row, pool_.place(row));
}

std::string RowCheck::objection(Index row) const {
  for (const auto check :
       {&RowCheck::ambiguous_key, &RowCheck::differing_cell, &RowCheck::differing_line}) {
    if (std::string found = (this->*check)(row); !found.empty()) return found;
  }
  return "";
}

bool RowCheck::is_decisive(Index row) const { return !by_id_ || !ambiguous_key(row).empty(); }

}  // namespace prospect
