#include "table/csv_reader.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/file_names.hpp"
#include "table/held_tables.hpp"
#include "table/text_file.hpp"
#include "table/workbook.hpp"

namespace prospect {
namespace {

bool all_empty(const std::vector<std::string_view>& cells, std::size_t from = 0) {
  return std::all_of(cells.begin() + static_cast<Index>(from), cells.end(),
                     [](std::string_view cell) { return cell.empty(); });
}

Syntax syntax_for(const Reading& reading) {
  return {.single_quotes = reading.rules > 1, .unicode_minus = reading.rules > 1};
}

/// Returns how many cells a line would have if quotes meant nothing. Unless the file pads its
/// cells, a comma or semicolon before a space counts as punctuation.
std::size_t unquoted_width(std::string_view line, char delimiter, bool padded) {
  std::size_t width = 1;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool before_space = line.substr(i + 1).starts_with(' ');
    if (line[i] == delimiter &&
        (!before_space || delimiter == '\t' || (padded && delimiter != ' ')))
      ++width;
  }
  return width;
}

}  // namespace

CsvReader::CsvReader(const std::string& path, const Reading& reading)
    : name_(input_name(path)), reading_(reading) {
  if (const auto frame = held_frame(path, reading)) {
    declared_ = frame->declared;
    text_ = frame->rows;
    first_row_ = scanner_ = Scanner(name_, text_, {.unicode_minus = true, .is_sheet = true}, 0);
    index_names();
  } else {
    open(read_file(path), kDelimiters);
  }
}

CsvReader::CsvReader(std::string name, std::string bytes, std::string_view delimiters,
                     Reading reading)
    : name_(std::move(name)), reading_(std::move(reading)) {
  open(std::move(bytes), delimiters);
}

void CsvReader::open(std::string bytes, std::string_view delimiters) {
  if (is_workbook(bytes)) {
    Worksheet sheet = read_workbook(name_, bytes);
    if (!sheet.title.empty()) name_ += fmt::format("[{}]", printable(sheet.title));
    text_ = std::move(sheet.csv);
    read_header(find_layout(text_, ",", {.unicode_minus = true, .is_sheet = true}));
    return;
  }
  text_ = decode_text(name_, std::move(bytes), reading_);
  std::optional<Translation> other = from_arff(name_, text_);
  if (!other) other = from_libsvm(name_, text_, reading_);
  if (other) {
    declared_ = std::move(other->declared);
    text_ = std::move(other->rows);
    index_names();
  } else {
    read_header(find_layout(text_, delimiters, syntax_for(reading_)));
  }
}

// How much of a stream has arrived depends on timing, so only its header may decide the layout.
CsvReader::CsvReader(std::string name, Source source, Reading reading)
    : name_(std::move(name)), reading_(std::move(reading)), source_(std::move(source)) {
  for (std::string more; trim(text_).empty() && !(more = source_()).empty();)
    text_ += decode_text(name_, more, reading_);
  std::string_view start = text_;
  start.remove_prefix(std::min(start.find_first_not_of("\r\n"), start.size()));
  read_header(find_layout(std::string(start.substr(0, start.find_first_of("\r\n"))), kDelimiters,
                          syntax_for(reading_)));
}

void CsvReader::read_header(const TextLayout& layout) {
  scanner_ = Scanner(name_, text_, layout.syntax);
  std::vector<std::pair<std::size_t, Scanner>> above;  // The width of each line, and its start.
  do {
    has_title_ = has_title_ || !(all_empty(cells()) || cell(0).starts_with("sep="));
    const Scanner start = scanner_;
    if (!scanner_.next())
      throw InputError(fmt::format("{} is empty; it needs a header line and then its rows", name_));
    if (line() >= layout.header_line || !(all_empty(cells(), 1) || cell(0).starts_with('#')))
      above.emplace_back(cells().size(), start);
  } while (line() < layout.header_line || all_empty(cells()));
  // If there is no header, a title of several cells that is as wide as the rows is one of them.
  before_header_ =
      std::ranges::find(above, cells().size(), [](const auto& one) { return one.first; })->second;
  first_row_ = scanner_;
  header_is_padded_ = scanner_.record().find(std::string{delimiter(), ' '}) != std::string::npos;

  std::vector<std::string>& names = declared_.names;
  for (const std::string_view name : cells()) names.emplace_back(unguarded(name));
  header_width_ = std::ssize(names);
  while (names.back().empty()) names.pop_back();
  if (names[0].starts_with("# ")) names[0] = std::string(trim(names[0].substr(1)));
  if (names[0] == "#" && delimiter() == ' ' && names.size() > 1) names.erase(names.begin());
  if (layout.row_names) names.insert(names.begin(), "");
  index_names();
  check_quotes();
}

void CsvReader::index_names() {
  by_name_.clear();
  for (Index i = 0; i < std::ssize(header()); ++i) by_name_.emplace(lowercase(header()[i]), i);
}

void CsvReader::drop_header() {
  if (header_width_ == 0) return;  // The names were declared, and are no line of the text.
  scanner_ = first_row_ = before_header_;
  is_headerless_ = true;
  declared_.names.clear();
  for (Index i = 1; i <= header_width_; ++i) declared_.names.push_back(fmt::format("x{}", i));
  index_names();
}

void CsvReader::feed(std::string bytes) {
  text_ = decode_text(name_, std::move(bytes), reading_);
  first_row_ = scanner_ = Scanner(name_, text_, scanner_.syntax(), scanner_.next_line());
}

bool CsvReader::next_record() {
  while (true) {
    if (source_ && scanner_.rest().empty()) feed(source_());
    if (!scanner_.next(header().size())) break;
    check_quotes();
    if (declared_.exact || !all_empty(cells())) return true;
    if (!empty_row_line_ && cells().size() > 1) empty_row_line_ = line();
  }
  numbers_.settle();
  return false;
}

/// A stray quote at the start of one cell and another at the end of a later one make a single cell
/// of all the rows between them. It shows in that each line of the record could be a row.
void CsvReader::check_quotes() const {
  if (scanner_.next_line() == line() + 1 || reading_.rules == 1) return;
  for (std::string_view rest = scanner_.record(); !rest.empty();) {
    std::string_view one = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(std::min(one.size() + 1, rest.size()));
    if (delimiter() == ' ') one = trim(one);
    const std::size_t width = unquoted_width(one, delimiter(), header_is_padded_);
    if (!one.empty() && (width < std::max<std::size_t>(header().size(), 2) ||
                         width > std::max(header().size(), cells().size())))
      return;
  }
  throw InputError(fmt::format(
      "{}: a quote opens on this line and closes on line {}, but each of these lines looks like a "
      "row; remove the stray quotes, or put each such cell in quotes and double those inside it",
      place(), scanner_.next_line() - 1));
}

/// Returns the most common width among the first rows, or the narrower of two that tie. A stream's
/// rows cannot be seen in advance, so its first row sets the width.
std::size_t CsvReader::usual_width() {
  if (usual_width_ > 0) return usual_width_;
  if (source_) return usual_width_ = cells().size();
  std::map<std::size_t, Index> counts = {{header().size(), 0}};
  Scanner rows = first_row_;
  for (int i = 0; i < 1000 && rows.next(header().size()); ++i) {
    if (!all_empty(rows.cells())) ++counts[rows.cells().size()];
  }
  return usual_width_ = std::ranges::max_element(counts, {}, [](const auto& one) {
                          return one.second;
                        })->first;
}

// Some programs end every row with a delimiter. In a row that alone has an extra cell, even an
// empty one, a cell has more likely been split in two, which moves those after it into the wrong
// columns.
void CsvReader::check_width() {
  const std::size_t width = cells().size();
  if (source_) usual_width();
  if (width == header().size()) return;
  if (width > header().size() && all_empty(cells(), header().size()) &&
      (std::cmp_less_equal(width, header_width_) || reading_.rules == 1 || width <= usual_width()))
    return;
  if (scanner_.syntax().is_sheet)
    throw InputError(place() +
                     ": a cell lies beyond the last heading; name its column, or clear it");
  const char mark = delimiter();
  throw InputError(fmt::format(
      "{}: the row has {} cell{}, but the header has {}; {}", place(), width, width == 1 ? "" : "s",
      header().size(),
      width > header().size()
          ? fmt::format(
                "remove the extra cells, name every column in the header, or put quotes round "
                "a cell that holds {}",
                quote({&mark, 1}))
      : mark == ' ' ? "between spaces an empty cell cannot be seen, so write NA there"
                    : "give every row a cell for each column, even an empty one"));
}

bool CsvReader::next() {
  if (!next_record()) return false;
  check_width();
  return true;
}

void CsvReader::each_row(const std::function<void()>& take) {
  while (next()) {
    try {
      take();
    } catch (const InputError& error) {
      if (std::string_view(error.what()).starts_with(place() + ':')) throw;
      throw InputError(fmt::format("{}: {}", place(), error.what()));
    }
  }
}

void CsvReader::require_rows() {
  if (!next()) throw InputError(name_ + " has a header but no rows; add the rows below it");
  rewind();
}

Index CsvReader::most_rows() const {
  const std::string_view rest = scanner_.rest();  // A row takes at least a byte for each column.
  return static_cast<Index>(std::min(count_lines(rest), rest.size() / header().size() + 1));
}

bool CsvReader::ready() const {
  return scanner_.rest().find_first_not_of(" \t\r\n,;\"") != std::string_view::npos;
}

std::optional<double> CsvReader::number(Index column) {
  const std::optional<double> value = numbers_(*this, column);
  if (source_) numbers_.settle();  // A stream's row cannot wait for later ones.
  return value;
}

double CsvReader::required_number(Index column) {
  if (const auto value = number(column)) return *value;
  throw InputError(fmt::format("{}: {} is {}; give a plain number", place(),
                               printable(header()[column]),
                               cell(column).empty() ? "empty" : quote(cell(column))));
}

std::optional<Index> CsvReader::find(std::string_view column) const {
  const auto [first, end] = by_name_.equal_range(lowercase(column));
  Rows found;
  for (auto one = first; one != end; ++one) found.push_back(one->second);
  const auto differs = [&](Index i) { return header()[i] != column; };
  if (!std::ranges::all_of(found, differs)) std::erase_if(found, differs);
  if (found.size() < 2) return found.empty() ? std::nullopt : std::optional(found[0]);
  throw InputError(fmt::format("{}: {} columns are named {}; give each its own name", name_,
                               found.size(), quote(column)));
}

Index CsvReader::require(const std::string& column, std::string_view wanted_by) const {
  if (const auto found = find(column)) return *found;
  throw InputError(fmt::format("{} has no column {} ({}); its columns are {}", name_, quote(column),
                               wanted_by, quote_all(header())));
}

}  // namespace prospect
