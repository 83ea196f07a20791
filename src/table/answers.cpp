#include "table/answers.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <set>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/table.hpp"

namespace prospect {
namespace {

/// Reads a cell that may have a decimal comma. A cell such as 1,234 is a number only if the table
/// is known to have `decimal_commas`.
std::optional<double> number_in_cell(std::string text, bool decimal_commas) {
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    if (!decimal_commas && text.size() - comma == 4 && !text.starts_with("0,") &&
        !text.starts_with("-0,"))
      return {};
    text[comma] = '.';
  }
  return parse_answer(text);
}

/// Returns whether the numerals are all classes: the named ones, or else at most two whole numbers
/// that repeat or are small.
bool numerals_look_like_classes(const std::vector<LabelCells>& all,
                                const std::optional<Classes>& named) {
  std::multiset<double> values;
  for (const LabelCells& file : all) {
    for (const LabelCells::Entry& entry : file.entries) {
      const std::optional<double> value = number_in_cell(entry.text, true);
      if (!value) continue;
      if (named ? !named->classify(entry.text) : *value != std::floor(*value) || std::isinf(*value))
        return false;
      values.insert(*value);
    }
  }
  const std::size_t distinct = std::set(values.begin(), values.end()).size();
  return distinct > 0 && distinct <= 2 &&
         (named || distinct < values.size() || (*values.begin() >= -1 && *values.rbegin() <= 4));
}

}  // namespace

std::optional<double> parse_answer(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c == 'D' || c == 'd'; }, 'e');
  const std::optional<double> value = parse_number(plain);
  if (!value || std::isnan(*value)) return {};
  return std::abs(*value) <= 1e100 ? *value : std::copysign(HUGE_VAL, *value);
}

std::vector<Measurement> take_numbers(std::vector<LabelCells>& all, const NumberOptions& options,
                                      const std::optional<Classes>& named, bool decimal_commas,
                                      const Notes& notes) {
  using enum NumberOptions::Numerals;
  if (options.numerals == kClasses) return {};
  if (options.numerals == kEither && numerals_look_like_classes(all, named)) {
    notes(
        "the table's labels are taken for classes; if they are numbers, give --learn-from values");
    return {};
  }
  std::vector<Measurement> measured;
  for (LabelCells& file : all) {
    char mark = 0;
    std::erase_if(file.entries, [&](const LabelCells::Entry& entry) {
      const std::optional<double> value = number_in_cell(entry.text, decimal_commas);
      if (!value) return false;
      const std::size_t at = entry.text.find_first_of(".,");
      if (at != std::string::npos &&
          std::exchange(mark, entry.text[at]) == (entry.text[at] == '.' ? ',' : '.')) {
        throw InputError(fmt::format(
            "{}: the answer is {}, but earlier ones have the other decimal mark; use one "
            "decimal mark and no thousands separators",
            place_of(file.file, entry), quote(entry.text)));
      }
      if (std::isinf(*value) && !options.numbers.threshold)
        throw InputError(fmt::format("{}: the answer is {}; give a finite number",
                                     place_of(file.file, entry), quote(entry.text)));
      measured.push_back({entry.row, *value});
      return true;
    });
  }
  if (std::ssize(measured) > 3 && std::ranges::all_of(measured, [](const Measurement& one) {
        return one.value == 0 || one.value == 1;
      }))
    notes(
        "warning: every answer is 0 or 1, and is read as a number; if another column has the "
        "numbers, give --label-column");
  return measured;
}

void refuse_words(const std::vector<LabelCells>& all, bool has_threshold) {
  constexpr std::array<std::string_view, 4> kPlainWords = {"yes", "no", "true", "false"};
  for (const LabelCells& file : all) {
    for (const LabelCells::Entry& entry : file.entries) {
      if (is_missing(entry.text) ||
          (has_threshold && std::ranges::count(kPlainWords, label_key(entry.text)) > 0))
        continue;
      if (is_numeral(entry.text)) {
        throw InputError(fmt::format(
            "{}: in the answer {} the comma may part thousands or decimals; use a decimal point "
            "and no thousands separators",
            place_of(file.file, entry), quote(entry.text)));
      }
      throw InputError(
          fmt::format("{}: the answer {} is no number. Correct it; or if it is a class, {}name "
                      "both in --classes NEGATIVE,POSITIVE; "
                      "or if it is no answer, name it with --skip-label",
                      place_of(file.file, entry), quote(entry.text),
                      has_threshold ? "" : "give --threshold and "));
    }
  }
}

std::vector<double> merge_numbers(std::vector<Label>& labels,
                                  const std::vector<Measurement>& measured,
                                  const Numbers& numbers) {
  std::vector<Measurement> sorted = measured;
  std::ranges::sort(sorted, {},
                    [](const Measurement& one) { return std::pair(one.row, one.value); });
  std::vector<std::pair<Label, double>> all;
  all.reserve(labels.size() + sorted.size());
  for (const Label& label : labels) all.emplace_back(label, std::nan(""));
  for (const auto& [row, value] : sorted)
    all.emplace_back(Label{row, numbers.class_of(value)}, value);
  std::ranges::stable_sort(all, {}, [](const auto& one) { return one.first.row; });
  labels.clear();
  std::vector<double> values;
  for (const auto& [label, value] : all) {
    labels.push_back(label);
    values.push_back(value);
  }
  return values;
}

std::vector<double> read_weights(const Table& table, const std::string& column) {
  const auto at = static_cast<std::size_t>(
      std::ranges::find(table.kept_names, lowercase(column), lowercase) - table.kept_names.begin());
  if (at == table.kept_names.size())
    throw InputError(
        fmt::format("{} has no column {} for --weight-column", table.name, quote(column)));
  std::vector<double> weights(table.rows());
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string_view cell = table.kept_cell(row, at);
    weights[row] = number_in_cell(std::string(cell), table.decimal_commas).value_or(-1);
    if (weights[row] < 0 || std::isinf(weights[row]))
      throw InputError(fmt::format("{}: the weight is {}; give a number from 0 up",
                                   table.place(row), quote(cell)));
  }
  return weights;
}

}  // namespace prospect
