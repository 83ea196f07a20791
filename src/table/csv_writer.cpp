#include "table/csv_writer.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/file_names.hpp"

namespace prospect {

std::string escaped_cell(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, std::max<std::size_t>(utf8_length(text), 1));
    escaped +=
        character.find_first_of("\t\r\n") == 0 ? std::string(character) : printable(character);
    text.remove_prefix(character.size());
  }
  return escaped;
}

void CsvWriter::start_cell() {
  if (std::exchange(in_row_, true)) text_ += delimiter_;
}

CsvWriter& CsvWriter::operator<<(std::string_view text) {
  start_cell();
  // Semicolons are quoted too: some spreadsheets split on them, which would start a new cell.
  // So is a cell between apostrophes, which the reader would take for quotes.
  const bool guarded = looks_like_formula(text);
  const bool quoted = text.find_first_of(",;\t\"\r\n") != std::string_view::npos ||
                      (text.ends_with('\'') && (guarded || text.starts_with('\'')));
  if (quoted) text_ += '"';
  if (guarded) text_ += '\'';
  for (const char c : escaped_cell(text)) text_.append(c == '"' ? 2 : 1, c);
  if (quoted) text_ += '"';
  return *this;
}

CsvWriter& CsvWriter::verbatim(std::string_view text) {
  start_cell();
  // A cell between single quotes would be read back without them.
  const bool quoted =
      (text.starts_with('\'') && text.ends_with('\'')) ||
      text.find_first_of(std::string{delimiter_, '"', '\r', '\n'}) != std::string_view::npos;
  if (quoted) text_ += '"';
  for (const char c : text) text_.append(c == '"' ? 2 : 1, c);
  if (quoted) text_ += '"';
  return *this;
}

CsvWriter& CsvWriter::operator<<(double number) {
  start_cell();
  if (!std::isnan(number)) fmt::format_to(std::back_inserter(text_), "{}", number);
  return *this;
}

CsvWriter& CsvWriter::operator<<(Index number) {
  start_cell();
  text_ += std::to_string(number);
  return *this;
}

void CsvWriter::end_row() {
  text_ += '\n';
  in_row_ = false;
}

char delimiter_for(const std::string& path) {
  const std::string extension = lowercase_extension(path);
  for (const char* binary : {".npy", ".npz", ".h5", ".hdf5", ".xlsx", ".gz"}) {
    if (extension != binary) continue;
    throw InputError(
        fmt::format("cannot write {}: tables are written as text; end the name in "
                    ".csv or .tsv",
                    printable(path)));
  }
  return extension == ".tsv" || extension == ".tab" ? '\t' : ',';
}

}  // namespace prospect
