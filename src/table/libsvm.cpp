// LIBSVM's format: a line is "label index:value ...", in any order, and # starts a comment.
// A row without a label starts with its first pair.
#include <fmt/format.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_writer.hpp"
#include "table/dialects.hpp"

namespace prospect {
namespace {

/// One line of a LIBSVM file, split into its label and its pairs.
struct SparseRow {
  using Pair = std::pair<Index, std::string_view>;

  std::string_view label;
  std::vector<Pair> values;  ///< The pairs, sorted by index.
  std::string_view fault;    ///< The first word that does not belong.

  /// Under rules 1, an index that does not rise and a list of labels are faults.
  SparseRow(std::string_view line, const Reading& reading) {
    const bool strict = reading.rules == 1;
    line = trim(line.substr(0, line.find('#')));
    for (bool first = true; !line.empty() && fault.empty(); first = false) {
      const std::string_view word = line.substr(0, line.find_first_of(" \t"));
      line = trim(line.substr(word.size()));
      const std::size_t colon = word.find(':');
      if (first && colon == std::string_view::npos &&
          (word.find_first_of(",;") == colon || (!strict && is_label_list(word)))) {
        label = word;
      } else if (!word.starts_with("qid:") && !add(word, colon, strict)) {
        fault = word;
      }
    }
    if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
  }

  [[nodiscard]] bool blank() const { return label.empty() && values.empty() && fault.empty(); }

  /// Throws InputError unless the row has at most one label, and one value for each of its indices.
  void check(const std::string& name, Index line) const {
    const auto refuse = [&](const std::string& what) {
      throw InputError(fmt::format("{}:{}: {}", name, line, what));
    };
    if (!fault.empty())
      refuse(quote(fault) + " is out of place; a LIBSVM row is one label, then index:value pairs");
    if (label.find(',') != std::string_view::npos) {
      refuse(
          fmt::format("this is LIBSVM with several labels in a row ({}); give each row one label, "
                      "such as whether it has the class that you want to learn",
                      quote(label)));
    }
    const auto repeated = std::ranges::adjacent_find(values, {}, &Pair::first);
    if (repeated != values.end())
      refuse(fmt::format("this LIBSVM row gives index {} twice; keep one value", repeated->first));
  }

 private:
  static bool is_label_list(std::string_view word) {
    return word.find_first_not_of("0123456789,+-") == std::string_view::npos;
  }

  bool add(std::string_view word, std::size_t colon, bool must_rise) {
    const double index = parse_number(word.substr(0, colon)).value_or(-1);
    const double least =
        must_rise && !values.empty() ? static_cast<double>(values.back().first + 1) : 0;
    if (colon == std::string_view::npos || !(index >= least && index < 1e15) ||
        index != std::floor(index) || !parse_number(word.substr(colon + 1)))
      return false;
    values.emplace_back(std::llround(index), word.substr(colon + 1));
    return true;
  }
};

/// Judges a text by its first 100 lines. One line is not enough, because a row of zeros has no
/// pairs, and a time of day in a title looks like one.
bool is_libsvm(std::string_view text, const Reading& reading) {
  int sound = 0;
  int faulty = 0;
  for (int i = 0; i < 100 && !text.empty(); ++i) {
    const SparseRow row(take_line(text), reading);
    if (!row.fault.empty() && sound == 0 && (row.values.empty() || reading.rules == 1))
      return false;
    faulty += row.fault.empty() ? 0 : 1;
    sound += row.fault.empty() && !row.values.empty() ? 1 : 0;
  }
  return sound > 0 && sound >= faulty;
}

}  // namespace

std::optional<Translation> from_libsvm(const std::string& name, std::string_view text,
                                       const Reading& reading) {
  if (!is_libsvm(text, reading)) return {};
  Index first = 1;  // scikit-learn counts from 0.
  Index last = 0;
  Index lines = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const SparseRow row(take_line(rest), reading);
    row.check(name, ++lines);
    if (row.values.empty()) continue;
    first = std::min(first, row.values.front().first);
    last = std::max(last, row.values.back().first);
  }
  require_room(static_cast<double>(lines), static_cast<double>(last - first + 1), name);

  Declarations declared{.names = {"label"}, .label = 0, .sparse = true};
  for (Index i = first; i <= last; ++i) declared.names.push_back(fmt::format("x{}", i));
  CsvWriter csv;
  for (; !text.empty(); csv.end_row()) {
    const SparseRow row(take_line(text), reading);
    if (row.blank()) continue;
    csv.verbatim(row.label);
    auto given = row.values.begin();
    for (Index i = first; i <= last; ++i)
      csv.verbatim(given != row.values.end() && given->first == i ? (given++)->second : "0");
  }
  return Translation{std::move(declared), csv.take()};
}

}  // namespace prospect
