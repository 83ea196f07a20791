// LIBSVM's format: a line is "label index:value ...", with rising indices, and # starts a comment.
// A row without a label starts with its first pair.
#include <fmt/core.h>

#include <cmath>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_writer.hpp"
#include "table/dialects.hpp"

namespace prospect {
namespace {

struct SparseRow {
  std::string_view label;
  std::vector<std::pair<Index, std::string_view>> values;
  std::string_view fault;  ///< The first word that does not belong.

  explicit SparseRow(std::string_view line) {
    line = trim(line.substr(0, line.find('#')));
    for (bool first = true; !line.empty() && fault.empty(); first = false) {
      const std::string_view word = line.substr(0, line.find_first_of(" \t"));
      line = trim(line.substr(word.size()));
      const std::size_t colon = word.find(':');
      if (first && colon == std::string_view::npos && word.find_first_of(",;") == colon) {
        label = word;
      } else if (!word.starts_with("qid:") && !add(word, colon)) {
        fault = word;
      }
    }
  }

  [[nodiscard]] bool blank() const { return label.empty() && values.empty() && fault.empty(); }

 private:
  bool add(std::string_view word, std::size_t colon) {
    const double index = parse_number(word.substr(0, colon)).value_or(-1);
    const double least = values.empty() ? 0 : static_cast<double>(values.back().first + 1);
    if (colon == std::string_view::npos || !(index >= least && index < 1e15) ||
        index != std::floor(index) || !parse_number(word.substr(colon + 1)))
      return false;
    values.emplace_back(std::llround(index), word.substr(colon + 1));
    return true;
  }
};

/// Rows of zeros have no pairs, and a title may hold a time of day.
bool is_libsvm(std::string_view text) {
  int sound = 0;
  int faulty = 0;
  for (int i = 0; i < 100 && !text.empty(); ++i) {
    const SparseRow row(take_line(text));
    if (!row.fault.empty() && sound == 0) return false;
    faulty += row.fault.empty() ? 0 : 1;
    sound += row.fault.empty() && !row.values.empty() ? 1 : 0;
  }
  return sound > 0 && sound >= faulty;
}

}  // namespace

std::optional<Translation> from_libsvm(const std::string& name, std::string_view text) {
  if (!is_libsvm(text)) return {};
  Index first = 1;  // scikit-learn counts from 0.
  Index last = 0;
  Index lines = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const SparseRow row(take_line(rest));
    ++lines;
    if (!row.fault.empty()) {
      throw InputError(
          fmt::format("{}:{}: {} is out of place; a LIBSVM row is one label, then index:value "
                      "pairs with rising indices",
                      name, lines, quote(row.fault)));
    }
    if (row.values.empty()) continue;
    first = std::min(first, row.values.front().first);
    last = std::max(last, row.values.back().first);
  }
  require_room(static_cast<double>(lines), static_cast<double>(last - first + 1), name);

  Declarations declared{.names = {"label"}, .label = 0, .sparse = true};
  for (Index i = first; i <= last; ++i) declared.names.push_back(fmt::format("x{}", i));
  CsvWriter csv;
  for (; !text.empty(); csv.end_row()) {
    const SparseRow row(take_line(text));
    if (row.blank()) continue;
    csv.verbatim(row.label);
    auto given = row.values.begin();
    for (Index i = first; i <= last; ++i)
      csv.verbatim(given != row.values.end() && given->first == i ? (given++)->second : "0");
  }
  return Translation{std::move(declared), csv.take()};
}

}  // namespace prospect
