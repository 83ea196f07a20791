#include "cli/verdict_output.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <fstream>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "prospect/error.hpp"
#include "store/store.hpp"
#include "table/stream_reader.hpp"

namespace prospect {

VerdictOutput::VerdictOutput(const Arguments& arguments)
    : path_(arguments.text("output").value_or("-")) {
  if (path_ == "-") return;
  check_destination(arguments, "output");
  csv_ = CsvWriter(delimiter_for(path_));
  // same_file() is false for a device or a pipe, and those need no lock.
  if (same_file(path_, path_)) lock_.emplace(path_);
}

Index VerdictOutput::open(bool resumed) {
  const bool adds = resumed && lock_ && !peek_file(path_, 1).empty();
  if (adds) read_earlier();
  if (path_ != "-" && std::freopen(path_.c_str(), adds ? "a" : "w", stdout) == nullptr)
    throw InputError(fmt::format("cannot write {}; check the path", printable(path_)));
  if (!adds) csv_.headings(ids_ ? Texts{"row", "id", "query"} : Texts{"row", "query"}).end_row();
  return spans_.empty() ? 0 : spans_.rbegin()->first;
}

// The file grows without bound, so it is read in pieces.
void VerdictOutput::read_earlier() {
  std::ifstream file(path_, std::ios::binary);
  std::string rest;  // What follows the last whole line.
  CsvReader csv(printable(path_), [&] {
    std::size_t whole = 0;
    for (std::string piece(65'536, '\0'); whole == 0 && file; whole = whole_records(rest)) {
      throw_if_stopped();
      rest.append(piece, 0, file.read(piece.data(), std::ssize(piece)).gcount());
    }
    std::string lines = rest.substr(0, whole);
    rest.erase(0, whole);
    return lines;
  });
  const auto refuse = [&] {
    throw InputError(fmt::format(
        "{}: this is no line of verdicts, so the stream cannot add to the file; move it away, or "
        "give another --output",
        csv.place()));
  };
  const auto take = [&](std::string_view number, std::string_view query) {
    const double value = parse_number(number).value_or(-1);
    if (!(value >= 0 && value < 1e15) || (query != "0" && query != "1")) refuse();
    const Index row = std::llround(value);
    if (query == "1") accepted_.insert(row);
    if (earlier(row).has_value()) return;
    const auto span = spans_.extract(row);
    spans_[row + 1] = span ? span.mapped() : row;
  };
  ids_ = csv.header() == Texts{"row", "id", "query"};
  if (!ids_ && csv.header() != Texts{"row", "query"}) refuse();
  while (csv.next()) take(csv.cell(0), csv.cell(ids_ ? 2 : 1));

  const char delimiter = csv.delimiter();
  csv_ = CsvWriter(delimiter);
  // A last line that lacks only its ending is kept.
  const Texts cells = split(rest, delimiter);
  if (cells.size() >= csv.header().size() && !cells.back().empty() &&
      whole_records(rest + '\n') > 0) {
    take(cells.front(), cells.back());
    csv_.end_row();
  } else if (!rest.empty()) {
    std::filesystem::resize_file(path_, std::filesystem::file_size(path_) - rest.size());
  }
}

std::optional<bool> VerdictOutput::earlier(Index row) const {
  const auto span = spans_.upper_bound(row);
  if (span == spans_.end() || span->second > row) return {};
  return accepted_.contains(row);
}

void VerdictOutput::write(const Verdict& verdict) {
  if (earlier(verdict.row).has_value()) return;
  csv_ << verdict.row;
  if (ids_) csv_ << verdict.id;
  (csv_ << Index{verdict.accepted ? 1 : 0}).end_row();
}

void VerdictOutput::flush() { print(csv_.take()); }

}  // namespace prospect
