#include "table/header.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

/// Counts by which the last column of a table with no header is judged to hold labels.
struct LastColumn {
  Index rows = 0;
  Index gaps = 0;
  Index like_the_first = 0;
  std::string first;

  LastColumn(CsvReader& csv, const TableOptions& options) {
    for (; csv.next(); ++rows) {
      const std::string_view cell = csv.cell(std::ssize(csv.header()) - 1);
      if (rows == 0) first = cell;
      gaps += is_missing(cell) || options.marks_unlabelled(cell) ? 1 : 0;
      like_the_first += cell == first ? 1 : 0;
    }
    csv.rewind();
  }

  /// Labels have many gaps, and features seldom do. A first cell that is a word and never recurs
  /// may be the column's name, so it leaves the matter open.
  [[nodiscard]] bool is_evidently_labels() const {
    return 2 * gaps >= rows && gaps < rows &&
           (is_missing(first) || is_numeral(first) || like_the_first > 1);
  }
};

/// Counts the words that stand above a number. Where they are half of the first line it is a
/// header, and a wide numeric table need not be scanned any further.
Index names_over_numbers(const std::vector<std::string>& first,
                         const std::vector<std::string_view>& second) {
  Index count = 0;
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i)
    count += is_numeral(second[i]) && !is_numeral(first[i]) && !is_missing(first[i]) ? 1 : 0;
  return count;
}

/// Returns whether most cells of the first line are numbers or recur in their own columns, as the
/// cells of a row do and names do not. Rewinds the reader.
bool recurs_below(CsvReader& csv) {
  constexpr Index kRowsSampled = 1000;
  const std::vector<std::string>& first = csv.header();
  std::vector<bool> recurs(first.size());
  std::vector<bool> varies(first.size());
  for (Index row = 0; row < kRowsSampled && csv.next_record(); ++row) {
    const auto& cells = csv.cells();
    const std::size_t width = std::min(cells.size(), first.size());
    if (row == 0 && 2 * names_over_numbers(first, cells) >= std::ssize(first)) break;
    // Joined files repeat their header.
    if (std::equal(cells.begin(), cells.begin() + static_cast<Index>(width), first.begin()))
      continue;
    for (std::size_t i = 0; i < width; ++i) {
      if (!cells[i].empty()) (cells[i] == first[i] ? recurs : varies)[i] = true;
    }
  }
  csv.rewind();
  // A column of ticked boxes holds its own name or nothing, so it is no evidence.
  Index words = 0;
  Index numbers = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    numbers += is_numeral(first[i]) ? 1 : 0;
    words += recurs[i] && varies[i] && !is_numeral(first[i]) ? 1 : 0;
  }
  return words > 0 && 2 * (words + numbers) > std::ssize(first) - std::ranges::count(first, "");
}

}  // namespace

// Numbers may name the features (wavelengths, say) if some other column is known by its name.
bool header_is_a_row(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  if (csv.declared().exact || csv.find(options.label_column.value_or("label")) ||
      (options.id_column && csv.find(*options.id_column)))
    return false;
  std::vector<std::string> names = csv.header();
  std::erase(names, "");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i] == std::to_string(i)) continue;
    return 2 * std::ranges::count_if(names, is_numeral) >= std::ssize(names) ||
           (csv.reading().rules > 1 && csv.declared().nominal.empty() && recurs_below(csv));
  }
  notes(csv.place() +
        " counts from 0, so it is taken as a header that pandas wrote, and not as a row");
  return false;
}

std::optional<Index> find_label(const CsvReader& csv, const TableOptions& options) {
  if (options.label_column) return csv.find(*options.label_column);
  const std::optional<Index> named = csv.find("label");
  return named ? named : csv.declared().label;
}

std::optional<Index> settle_label(CsvReader& csv, const TableOptions& options, const Notes& notes) {
  if (options.no_header || header_is_a_row(csv, options, notes)) {
    const std::string place = csv.place();
    csv.drop_header();
    const LastColumn column(csv, options);
    const bool named = options.label_column && csv.find(*options.label_column);
    const bool evident = !named && column.is_evidently_labels();
    if (!options.no_header && !named && !evident) {
      throw InputError(place +
                       ": the first line holds numbers or values that recur below it. If they are "
                       "names, give --label-column; else add a header line, or give --no-header if "
                       "the labels are in the last column");
    }
    const bool last = !options.label_column && (evident || !options.labels_elsewhere);
    notes(fmt::format(
        "{} is read with no header: its columns are x1 to x{}{}", csv.name(), csv.header().size(),
        !last ? ""
        : column.gaps < column.rows
            ? ", and the last holds the labels"
            : ", and the last is empty, so no row is labelled; --label-column names another"));
    if (last) return std::ssize(csv.header()) - 1;
  }
  if (options.label_column && !options.labels_elsewhere)
    return csv.require(*options.label_column, "--label-column");
  return find_label(csv, options);
}

}  // namespace prospect
