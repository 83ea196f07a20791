#include "table/csv_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include <cstring>
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

bool all_empty(const std::vector<std::string_view>& cells, std::size_t from = 0) {
  return std::all_of(cells.begin() + static_cast<Index>(from), cells.end(),
                     [](std::string_view cell) { return cell.empty(); });
}

}  // namespace

CsvReader::CsvReader(const std::string& path)
    : CsvReader(path == "-" ? "standard input" : printable(path), read_file(path)) {}

CsvReader::CsvReader(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {
  check_encoding();
  choose_delimiter();
  if (!read_record()) {
    throw InputError(fmt::format("{} is empty; it needs a header line and then its rows", name_));
  }
  while (cells_.back().empty()) cells_.pop_back();
  header_.assign(cells_.begin(), cells_.end());
}

void CsvReader::check_encoding() {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kOthers = {{
      {"\xFF\xFE", "UTF-16 text"},
      {"\xFE\xFF", "UTF-16 text"},
      {"\x1F\x8B", "compressed"},
      {"PK\x03\x04", "a workbook or a zip archive"},
      {"\x93NUMPY", "a NumPy array"},
      {"\x89HDF", "an HDF5 file"},
  }};
  std::string_view other = text_.find('\0') != std::string::npos ? "not plain text" : "";
  for (const auto& [magic, what] : kOthers) {
    if (text_.starts_with(magic)) other = what;
  }
  if (!other.empty()) {
    throw InputError(fmt::format("{} is {}; save the table as CSV in UTF-8", name_, other));
  }
  if (text_.starts_with("\xEF\xBB\xBF")) position_ = 3;
}

void CsvReader::choose_delimiter() {
  std::map<char, Index> counts;
  bool quoted = false;
  for (std::size_t i = text_.find_first_not_of(" \r\n", position_); i < text_.size(); ++i) {
    if (text_[i] == '"') quoted = !quoted;
    if (quoted) continue;
    if (ends_line(text_[i])) break;
    ++counts[text_[i]];
  }
  // On a tie the rarer character wins: names hold commas more often than tabs.
  for (const char rarer : {';', '\t'}) {
    if (counts[rarer] > 0 && counts[rarer] >= counts[delimiter_]) delimiter_ = rarer;
  }
}

std::string_view CsvReader::read_quoted() {
  std::string& cell = unquoted_.emplace_back();
  for (++position_; position_ < text_.size(); ++position_) {
    const char c = text_[position_];
    if (c == '"' && text_[++position_] != '"') {
      while (text_[position_] == ' ') ++position_;
      const char after = text_[position_];
      if (after == delimiter_ || after == '\0' || ends_line(after)) return trim(cell);
      throw InputError(fmt::format(
          "{}: text follows the closing quote of {}; double each quote inside a quoted cell",
          place(), quote(cell)));
    }
    if (c == '\n' || (c == '\r' && text_[position_ + 1] != '\n')) ++next_line_;
    cell += c;
  }
  throw InputError(fmt::format("{}: the quote before {} is never closed; close it or remove it",
                               place(), quote(cell)));
}

// The text holds no NUL but its terminator, which so ends every scan.
bool CsvReader::read_record() {
  const std::array<char, 4> stops = {delimiter_, '\n', '\r', '\0'};
  do {
    if (position_ >= text_.size()) return false;
    line_ = next_line_++;
    cells_.clear();
    unquoted_.clear();
    do {
      while (text_[position_] == ' ') ++position_;
      if (text_[position_] == '"') {
        cells_.push_back(read_quoted());
        continue;
      }
      const char* const start = &text_[position_];
      const char* const end = start + std::strcspn(start, stops.data());
      position_ += end - start;
      cells_.push_back(trim({start, end}));
    } while (text_[position_++] == delimiter_);
    if (text_[position_ - 1] == '\r' && text_[position_] == '\n') ++position_;
    if (!hollow_line_ && !header_.empty() && cells_.size() > 1 && all_empty(cells_))
      hollow_line_ = line_;
  } while (all_empty(cells_));
  return true;
}

bool CsvReader::next() {
  if (!read_record()) return false;
  if (cells_.size() < header_.size() || !all_empty(cells_, header_.size())) {
    throw InputError(fmt::format(
        "{}: the row has {} cell{}, but the header has {}; {}", place(), cells_.size(),
        cells_.size() == 1 ? "" : "s", header_.size(),
        cells_.size() < header_.size()
            ? "give every row a cell for each column, even an empty one"
            : fmt::format("the first line must name every column, and a cell that holds {} needs "
                          "quotes",
                          quote({&delimiter_, 1}))));
  }
  return true;
}

std::optional<Index> CsvReader::find(std::string_view column) const {
  for (const bool exact : {true, false}) {
    const auto matches = [&](const std::string& name) {
      return exact ? name == column : lowercase(name) == lowercase(column);
    };
    const auto count = std::ranges::count_if(header_, matches);
    if (count == 1) return std::ranges::find_if(header_, matches) - header_.begin();
    if (count > 1) {
      throw InputError(fmt::format("{}: {} columns are named {}; give each its own name", name_,
                                   count, quote(column)));
    }
  }
  return std::nullopt;
}

Index CsvReader::require(const std::string& column, std::string_view wanted_by) const {
  if (const auto found = find(column)) return *found;
  throw InputError(fmt::format("{} has no column {} ({}); its columns are {}", name_, quote(column),
                               wanted_by, quote_all(header_)));
}

std::string CsvReader::place() const { return fmt::format("{}:{}", name_, line_); }

}  // namespace prospect
