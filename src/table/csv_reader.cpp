#include "table/csv_reader.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/text_file.hpp"

namespace prospect {
namespace {

bool all_empty(const std::vector<std::string_view>& cells, std::size_t from = 0) {
  return std::all_of(cells.begin() + static_cast<Index>(from), cells.end(),
                     [](std::string_view cell) { return cell.empty(); });
}

}  // namespace

CsvReader::CsvReader(const std::string& path, const Reading& reading)
    : CsvReader(path == "-" ? "standard input" : printable(path), read_file(path), kDelimiters,
                reading) {}

CsvReader::CsvReader(std::string name, std::string bytes, std::string_view delimiters,
                     const Reading& reading)
    : name_(std::move(name)), reading_(reading), text_(decode_text(name_, std::move(bytes))) {
  std::optional<Translation> other = from_arff(name_, text_);
  if (!other) other = from_libsvm(name_, text_);
  if (other) {
    declared_ = std::move(other->declared);
    text_ = std::move(other->rows);
    index_names();
  } else {
    read_header(find_layout(text_, delimiters));
  }
}

// How much has come by now is chance, so only the header may decide the layout.
CsvReader::CsvReader(std::string name, Source source, const Reading& reading)
    : name_(std::move(name)), reading_(reading), source_(std::move(source)) {
  for (std::string more; trim(text_).empty() && !(more = source_()).empty();)
    text_ += decode_text(name_, more);
  std::string_view start = text_;
  start.remove_prefix(std::min(start.find_first_not_of("\r\n"), start.size()));
  read_header(find_layout(std::string(start.substr(0, start.find_first_of("\r\n"))), kDelimiters));
}

void CsvReader::read_header(const TextLayout& layout) {
  scanner_ = Scanner(name_, text_, layout.delimiter);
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

  std::vector<std::string>& names = declared_.names;
  for (const std::string_view name : cells()) names.emplace_back(unguarded(name));
  header_width_ = std::ssize(names);
  while (names.back().empty()) names.pop_back();
  if (names[0].starts_with("# ")) names[0] = std::string(trim(names[0].substr(1)));
  if (names[0] == "#" && delimiter() == ' ' && names.size() > 1) names.erase(names.begin());
  if (layout.row_names) names.insert(names.begin(), "");
  index_names();
}

void CsvReader::index_names() {
  by_name_.clear();
  for (Index i = 0; i < std::ssize(header()); ++i) by_name_.emplace(lowercase(header()[i]), i);
}

void CsvReader::drop_header() {
  if (header_width_ == 0) return;  // A dialect's is not in the text.
  scanner_ = first_row_ = before_header_;
  is_bare_ = true;
  declared_.names.clear();
  for (Index i = 1; i <= header_width_; ++i) declared_.names.push_back(fmt::format("x{}", i));
  index_names();
}

bool CsvReader::next_record() {
  while (true) {
    if (source_ && scanner_.rest().empty()) {
      text_ = decode_text(name_, source_());
      scanner_ = Scanner(name_, text_, delimiter(), scanner_.next_line());
    }
    if (!scanner_.next()) break;
    if (!all_empty(cells())) return true;
    if (!hollow_line_ && cells().size() > 1) hollow_line_ = line();
  }
  numbers_.settle();
  return false;
}

void CsvReader::check_width() const {
  const std::size_t width = cells().size();
  if (width >= header().size() && all_empty(cells(), header().size())) return;
  const char mark = delimiter();
  throw InputError(fmt::format(
      "{}: the row has {} cell{}, but the header has {}; {}", place(), width, width == 1 ? "" : "s",
      header().size(),
      width > header().size()
          ? fmt::format("the first line must name every column, with no title above it, and a "
                        "cell that holds {} needs quotes",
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
  const std::string_view rest = scanner_.rest();  // A row takes a byte for each column.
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
