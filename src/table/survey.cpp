#include "table/survey.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/encoder.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

/// A cell that starts like a number, and is none.
struct Dress {
  std::string unit;  ///< What follows the digits.
  bool telling;      ///< As "1,234.5", "12%", "$5", "<0.1" and "3 kg" are, but not "3b" or a date.
};

std::optional<Dress> dress_of(std::string_view text) {
  const std::string plain = lowercase(text);  // Which has ordinary spaces and digits.
  std::string_view cell = plain;
  for (const std::string_view sign : {"-", "−", "(", "<", ">", "$", "€", "£", " "}) {
    if (cell.starts_with(sign)) cell.remove_prefix(sign.size());
  }
  const std::string_view digits = cell.substr(0, cell.find_first_not_of("0123456789.,' "));
  const std::string_view unit = cell.substr(digits.size());
  const bool date =
      std::ranges::count(digits, '.') == 2 && digits.rfind('.') - digits.find('.') < 4;
  if (digits.empty() || cell[0] < '0' || cell[0] > '9' || unit.size() > 5 || date) return {};
  return Dress{std::string(unit), unit.empty() || unit == "%" || unit == ")" || unit == "-" ||
                                      unit == "€" ||
                                      digits.find_first_of(". ") != std::string_view::npos};
}

bool is_identifier_name(const std::string& name) {
  const std::string lower = lowercase(name);
  for (const char* whole : {"id", "index", "idx", "row", "rowname", "rownames", "level_0", "...1",
                            "#", "no", "no.", "key"}) {
    if (lower == whole) return true;
  }
  return name.ends_with("ID") || name.ends_with("Id") ||
         (lower.size() > 3 && lower.ends_with("id") &&
          std::string_view("_ .-").find(lower.end()[-3]) != std::string_view::npos);
}

/// What the cells of one column have been.
struct Census {
  Index column;
  bool as_category;     ///< Whatever they are.
  bool insisted;        ///< It is a feature, whatever it looks like.
  bool counts_numbers;  ///< Among the distinct values.
  Index filled = 0;
  Index numbers = 0;
  Index dressed = 0;
  Index in_unit = 0;  ///< Cells that are a number and the unit of the first.
  std::string unit{};
  Index bits = 0;  ///< The length of its first cell, if that is a bit string.
  bool whole = true;
  bool counts_rows = true;  ///< 1, 2, 3 and so on, or from 0.
  double previous = 0;
  std::set<std::string> keys{};  ///< Up to one past the limit,
  Index keyed = 0;               ///< from this many cells.
  std::string first_word{};
  Index first_word_line = 0;

  void add(const CsvReader& csv) {
    const std::string_view cell = csv.cell(column);
    const std::optional<double> value = parse_number(cell);
    if ((!value || std::isnan(*value)) && is_missing(cell)) return;
    if (filled == 0 && !as_category && is_bit_string(cell)) bits = std::ssize(cell);
    const double x = value.value_or(0.5);
    whole = whole && x == std::floor(x);
    counts_rows = counts_rows && (filled == 0 ? x == 0 || x == 1 : x == previous + 1);
    previous = x;
    ++filled;
    const bool number = value || is_numeral(cell);
    if (number) {
      ++numbers;
    } else {
      const std::optional<Dress> dress = dress_of(cell);
      if (dress && first_word_line == 0) unit = dress->unit;
      dressed += dress && dress->telling ? 1 : 0;
      in_unit += dress && dress->unit == unit ? 1 : 0;
      if (first_word_line == 0) std::tie(first_word, first_word_line) = std::pair(cell, csv.line());
    }
    if ((!number || counts_numbers) && std::ssize(keys) <= kCategoryLimit.most) {
      keys.insert(label_key(cell));
      ++keyed;
    }
  }

  [[nodiscard]] bool is_text() const {
    const bool measured =
        in_unit == filled && unit.find_first_of("0123456789") == std::string::npos;
    return bits == 0 && (as_category || (10 * (numbers + dressed) < filled && !measured));
  }

  /// Nearly every cell differs from all the others.
  [[nodiscard]] bool is_unique() const { return keyed >= 3 && 10 * std::ssize(keys) > 9 * keyed; }
};

void take_census(CsvReader& csv, const std::vector<Census*>& all, Index most_rows) {
  for (Index row = 0; row < most_rows && !all.empty() && csv.next(); ++row) {
    for (Census* census : all) census->add(csv);
  }
  csv.rewind();
}

/// Empty if it is a feature.
std::string_view reason_to_drop(const Census& census, const std::string& name) {
  if (census.filled == 0) return "is empty";
  if (census.insisted || census.as_category || census.bits > 0) return "";
  if (name.empty() || name.starts_with("Unnamed: 0") ||
      (name == "X" && census.column == 0 && census.counts_rows && census.filled >= 10))
    return "looks like a saved index";
  const bool named = is_identifier_name(name) && (census.whole || census.numbers < census.filled);
  return census.is_unique() && (named || census.is_text()) ? "looks like an identifier" : "";
}

Column describe(const CsvReader& csv, const Census& census, const Notes& notes) {
  const std::string& name = csv.header()[census.column];
  const std::string place = fmt::format("{}: column {}", csv.name(), quote(name));
  if (census.bits > 0) return {name, Column::Kind::kBits, census.bits};
  if (!census.is_text()) {
    if (census.first_word_line > 0) {
      refuse_word(fmt::format("{}:{}", csv.name(), census.first_word_line), name,
                  census.first_word);
    }
    if (census.counts_rows && census.filled >= 30 && !census.insisted)
      notes(place + " counts the rows, and is used as a feature; --ignore leaves it out");
    return {name};
  }
  kCategoryLimit.check(census.keys.size(), place);
  const std::vector<std::string> levels(census.keys.begin(), census.keys.end());
  using Texts = std::vector<std::string>;
  if (levels == Texts{"false", "true"} || levels == Texts{"no", "yes"})
    return {name, Column::Kind::kCategory, 1, levels};
  return {name, Column::Kind::kCategory, std::ssize(levels), levels};
}

/// The first few in full, as a column may be one by mistake.
void note_categories(const std::string& file, const std::vector<Column>& columns,
                     const Notes& notes) {
  constexpr int kInFull = 4;
  int count = 0;
  std::vector<std::string> others;
  for (const Column& column : columns) {
    if (column.width != std::ssize(column.levels)) continue;
    if (++count > kInFull) {
      others.push_back(column.name);
      continue;
    }
    notes(fmt::format(
        "{}: column {} is read as {} categories, a feature for each ({}); --ignore leaves it out",
        file, quote(column.name), column.width, quote_all(column.levels)));
  }
  if (!others.empty()) notes(fmt::format("{}: likewise {}", file, quote_all(others)));
}

}  // namespace

std::vector<Column> survey(CsvReader& csv, Rows& candidates, const TableOptions& options,
                           const Notes& notes) {
  constexpr Index kMostCellsSampled = 200'000;
  Rows categories = csv.declared().nominal;
  for (const std::string& name : options.categorical)
    categories.push_back(csv.require(name, "--categorical"));
  categories = united(categories, {});
  Rows insisted;
  for (const std::string& name : options.use) insisted.push_back(csv.require(name, "--use"));
  const auto blank = [&](Index column) {
    const bool category = std::ranges::binary_search(categories, column);
    return Census{column, category, std::ranges::count(insisted, column) > 0,
                  category || is_identifier_name(csv.header()[column])};
  };

  std::vector<Census> all;
  std::vector<Census*> open;
  all.reserve(candidates.size());
  for (const Index column : candidates) open.push_back(&all.emplace_back(blank(column)));
  take_census(csv, open, 100 + kMostCellsSampled / (1 + std::ssize(all)));
  std::erase_if(open, [](const Census* one) { return one->filled > 0 && !one->is_text(); });
  for (Census* census : open) {
    *census = blank(census->column);
    census->counts_numbers = true;
  }
  take_census(csv, open, kRowLimit.most);

  std::vector<Column> columns;
  candidates.clear();
  for (const Census& census : all) {
    const std::string& name = csv.header()[census.column];
    const std::string_view reason = reason_to_drop(census, name);
    if (reason.empty()) {
      columns.push_back(describe(csv, census, notes));
      candidates.push_back(census.column);
    } else if (census.filled > 0 || !name.empty()) {
      notes(fmt::format("{}: column {} {}, and is left out{}", csv.name(),
                        name.empty() ? std::to_string(census.column + 1) : quote(name), reason,
                        census.filled == 0 ? ""
                        : name.empty()     ? "; name it to make it a feature"
                                       : "; --use makes it a feature, and --id-column shows it"));
    }
  }
  note_categories(csv.name(), columns, notes);
  return columns;
}

}  // namespace prospect
