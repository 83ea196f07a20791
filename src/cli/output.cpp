#include "cli/output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>
#include <cstdio>

#include "base/text.hpp"
#include "cli/console.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "table/csv_reader.hpp"
#include "table/table.hpp"

namespace prospect {
namespace {

/// Returns whether the file is a table that has something in this column. If it has the column
/// and a malformed row, it has been edited and may well have.
bool has_entries(const std::string& path, const std::string& column) {
  if (peek_file(path, 1).empty()) return false;
  std::optional<Index> at;
  try {
    CsvReader csv(path);
    at = csv.find(column);
    while (at && csv.next()) {
      if (!csv.cell(*at).empty()) return true;
    }
    return false;
  } catch (const InputError&) {
    return at.has_value();
  }
}

}  // namespace

void check_destination(const Arguments& arguments, const std::string& option) {
  const auto path = arguments.text(option);
  if (!path || (option == "output" && *path == "-")) return;
  check_writable(*path);
  for (const std::string& other : arguments.files_besides(option)) {
    if (!same_file(*path, other)) continue;
    throw InputError(
        fmt::format("--{} would replace {}, which this command needs; give another name", option,
                    printable(other)));
  }
}

void print(const std::string& text) {
  const auto held = Console::hold_screen();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::runtime_error("cannot write the output: " + std::generic_category().message(errno));
  }
}

void write_result(const Arguments& arguments, const std::string& text) {
  const std::string path = arguments.text("output").value_or("-");
  if (path == "-") return print(text);
  write_file(path, {text});
}

std::string format_lower_bound(double bound) {
  return fmt::format("{:.3f}", std::floor(1000 * bound) / 1000);
}

std::vector<std::string> class_headings(const Classes& classes) {
  std::vector<std::string> headings;
  for (const std::string& name : classes.names) {
    if (classes.size() > 2) headings.push_back("p_" + name);
  }
  return headings;
}

void write_classes(std::span<const double> p, CsvWriter& csv) {
  for (std::size_t k = 0; k < p.size() && p.size() > 2; ++k) csv << p[k];
}

Output::Output(const Arguments& arguments, const std::string& option)
    : path_(arguments.text(option)) {
  if (path_ == "-") path_.reset();
  if (!path_) return;
  check_destination(arguments, option);
  csv_ = CsvWriter(delimiter_for(*path_));
}

Output::Output(const std::string& path) : path_(path), csv_(delimiter_for(path)) {
  check_writable(path);
}

CsvWriter& Output::row_headings(const Table& table) {
  csv_ << "row";
  if (!table.lines.empty()) csv_ << "line";
  if (!table.ids.empty()) csv_ << "id";
  return csv_;
}

CsvWriter& Output::row_cells(const Table& table, Index row) {
  csv_ << table.first_row + row;
  if (!table.lines.empty()) csv_ << table.lines[row];
  if (!table.ids.empty()) csv_ << table.ids[row];
  return csv_;
}

CsvWriter& Output::point_headings(const std::vector<std::string>& parameters,
                                  const std::vector<std::string>& ours) {
  csv_.headings(parameters);
  for (const std::string& name : ours)
    csv_ << (std::ranges::count(parameters, lowercase(name), lowercase) > 0 ? "query_" + name
                                                                            : name);
  return csv_;
}

void Output::flush() {
  if (!path_) print(csv_.take());
}

void Output::spill() {
  if (!path_) return flush();
  if (!file_) file_.emplace(*path_);
  file_->write(csv_.take());
}

void Output::keep_answers(const std::string& column, const Notes& notes) const {
  if (!path_ || !has_entries(*path_, column)) return;
  write_file(previous_of(*path_), {read_file(*path_)});
  notes(fmt::format("{} had answers in its column {}, so the old file is kept as {}",
                    printable(*path_), quote(column), printable(previous_of(*path_))));
}

void Output::finish() {
  spill();
  if (file_) file_->commit();
  file_.reset();
}

}  // namespace prospect
