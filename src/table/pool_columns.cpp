#include "table/pool_columns.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "table/amounts.hpp"
#include "table/encoder.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

Agreement same_if(bool holds) { return holds ? Agreement::kSame : Agreement::kDifferent; }

/// Returns the place value of the last digit shown: 0.01 for "3.14", and 1e13 for "1.23457E+18".
double last_place(std::string_view cell, char mark) {
  const std::size_t at = cell.find(mark);
  const std::string_view decimals = at == std::string_view::npos ? "" : cell.substr(at + 1);
  const auto count = std::min(decimals.find_first_not_of("0123456789"), decimals.size());
  const std::size_t e = cell.find_first_of("eE");
  const double exponent =
      e == std::string_view::npos ? 0 : parse_number(cell.substr(e + 1)).value_or(0);
  return std::pow(10.0, exponent - static_cast<double>(count));
}

/// A spreadsheet saves a number as it shows it: rounded, to 15 digits at most, with either decimal
/// mark, and perhaps as a percentage or with thousands separators.
Agreement compare_number(double value, std::string_view cell) {
  const std::optional<Amount> amount = parse_amount(cell);
  if (!amount) return Agreement::kUnknown;
  for (const char mark : {'.', ','}) {
    const std::optional<double> shown = mark == '.' ? amount->with_point : amount->with_comma;
    const auto rounds_to_it = [&](double x) {
      return shown && std::abs(*shown - x) <= last_place(cell, mark) / 2 + 1e-13 * std::abs(x);
    };
    if (rounds_to_it(value) || (amount->unit == "%" && rounds_to_it(100 * value)))
      return Agreement::kSame;
  }
  return Agreement::kDifferent;
}

/// A spreadsheet may drop the seconds, or the whole time. It may also write the date in its own
/// order, so each order is tried.
Agreement compare_date(double days, std::string_view cell) {
  const auto colons = std::ranges::count(cell, ':');
  const double slack = colons == 0 ? 1 : colons == 1 ? 60.0 / 86'400 : 1.0 / 86'400;
  Agreement agreement = Agreement::kUnknown;
  for (const DateOrder order : {DateOrder::kDayFirst, DateOrder::kMonthFirst}) {
    const std::optional<double> shown = parse_date(cell, order);
    if (shown && agreement != Agreement::kSame)
      agreement = same_if(std::abs(*shown - days) < slack);
  }
  return agreement;
}

/// Case matters, but not in true and false, which a spreadsheet writes in capitals.
Agreement compare_text(std::string_view text, std::string_view cell) {
  if (is_missing(text)) return Agreement::kUnknown;
  const std::string key = label_key(cell);
  if (exact_key(escaped_cell(text)) == exact_key(escaped_cell(cell)) ||
      ((key == "true" || key == "false") && key == label_key(text)))
    return Agreement::kSame;
  if (const auto number = parse_numeral(text); number && parse_amount(cell))
    return compare_number(*number, cell);
  if (const auto days = parse_date(text, DateOrder::kUnknown)) return compare_date(*days, cell);
  return resembles_date(text) && resembles_date(cell) && std::ranges::count(text, '/') == 2
             ? Agreement::kUnknown
             : Agreement::kDifferent;
}

}  // namespace

std::optional<PoolColumn> PoolColumn::find(const Table& pool, std::string_view name) {
  std::vector<PoolColumn> found;
  const std::string lower = lowercase(name);
  Index feature = 0;
  for (const Column& column : pool.columns) {
    if (pool.features.size() > 0 && lowercase(column.name) == lower)
      found.push_back({pool, &column, feature});
    feature += column.width;
  }
  for (Index i = 0; i < std::ssize(pool.other_names); ++i) {
    if (lowercase(pool.other_names[i]) == lower) found.push_back({pool, nullptr, i});
  }
  if (found.size() > 1)
    std::erase_if(found, [&](const PoolColumn& one) { return one.name() != name; });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

const std::string& PoolColumn::name() const {
  return column_ != nullptr ? column_->name : pool_->other_names[at_];
}

std::string PoolColumn::text(Index row) const {
  if (column_ == nullptr) return std::string(pool_->other_cell(row, at_));
  const auto features = pool_->features.row(row).segment(at_, column_->width);
  if (column_->kind == Column::Kind::kNumber) return fmt::format("{}", features[0]);
  if (column_->kind != Column::Kind::kCategory) return "";
  // A row with no feature set has no category, or the first of no and yes.
  Index set = 0;
  const bool none = features.maxCoeff(&set) == 0;
  if (column_->width < std::ssize(column_->levels)) return column_->levels[none ? 0 : 1];
  return none ? "" : column_->levels[set];
}

Agreement PoolColumn::compare(Index row, std::string_view cell) const {
  if (is_missing(cell)) return Agreement::kUnknown;
  if (column_ == nullptr) return compare_text(pool_->other_cell(row, at_), cell);
  const auto features = pool_->features.row(row).segment(at_, column_->width);
  if (column_->kind == Column::Kind::kBits) {
    if (!is_bit_string(cell) || std::ssize(cell) != column_->width) return Agreement::kUnknown;
    return same_if(
        std::ranges::equal(cell, features, [](char bit, double x) { return bit - '0' == x; }));
  }
  if (column_->kind == Column::Kind::kCategory) {
    return compare_text(text(row), key_function(column_->match_case)(cell));
  }
  const double value = features[0];
  Agreement agreement = Agreement::kUnknown;
  if (column_->kind == Column::Kind::kDate) {
    agreement = compare_date(value, cell);
  } else if (column_->kind != Column::Kind::kTimeOfDay) {
    agreement = compare_number(value, cell);
    if (column_->unit == "%" && agreement == Agreement::kDifferent)
      agreement = compare_number(100 * value, cell);
  } else if (const std::optional<double> hours = parse_time_of_day(cell)) {
    agreement = same_if(std::abs(*hours - value) < 1.0 / 60);
  }
  // The pool's cell may have been empty, and imputed.
  return agreement == Agreement::kDifferent && column_->has_gaps && value == column_->fill
             ? Agreement::kUnknown
             : agreement;
}

}  // namespace prospect
