#include "table/encoder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/amounts.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

/// Returns the reader's column for each of the pool's, or -1 for one that a sparse file leaves out.
Rows find_columns(const CsvReader& csv, const Table& pool) {
  const auto in_pool = [&](const char* name) {
    return std::ranges::count(pool.columns, name, &Column::name) > 0;
  };
  // A sparse file ends at the last feature that is not 0.
  const bool sparse = csv.declared().sparse && (pool.is_array || in_pool("x0") || in_pool("x1"));
  if (sparse && csv.find("x0") && !in_pool("x0")) {
    throw InputError(fmt::format(
        "{} counts its features from 0, but {} from 1; save it likewise (zero_based=False)",
        csv.name(), pool.name));
  }
  Rows at;
  std::vector<std::string> absent;
  std::set<std::string_view> seen;
  for (const Column& column : pool.columns) {
    if (!seen.insert(column.name).second) {
      throw InputError(fmt::format("{}: several columns are named {}; give each its own name",
                                   pool.name, quote(column.name)));
    }
    at.push_back(csv.find(column.name).value_or(-1));
    if (at.back() < 0 && !(sparse && column.name.size() > 1 && is_numeral(column.name.substr(1))))
      absent.push_back(column.name);
  }
  if (absent.empty()) return at;
  throw InputError(fmt::format("{} has no column {} ({} of {}); its columns are {}", csv.name(),
                               quote_all(absent), absent.size() == 1 ? "a feature" : "features",
                               pool.name, quote_all(csv.header())));
}

/// Returns the advice for a cell that parse_notation() does not read.
std::string notation_advice(const Column& column, std::string_view cell) {
  if (column.kind == Column::Kind::kDate)
    return "the column holds dates, so write it as 2024-03-01 or 2024-03-01T14:30";
  if (column.kind == Column::Kind::kTimeOfDay)
    return "the column holds times of day, so write it as 14:30";
  if (column.unit == "%") return "the column holds percentages, so write it as 8.5%";
  const std::optional<Amount> amount = parse_amount(cell);
  return amount && !amount->value(column.decimal_mark)
             ? "the mark may separate thousands or decimals, so write no thousands separators"
             : fmt::format("the column holds sums in {}, so write one", quote(column.unit));
}

}  // namespace

bool is_bit_string(std::string_view cell) {
  return cell.size() >= 32 && cell.find_first_not_of("01") == std::string_view::npos;
}

std::string describe_word(const std::string& place, const std::string& column,
                          std::string_view cell, std::string_view expected) {
  return fmt::format("{}: column {} is {}, where {} is expected", place, quote(column), quote(cell),
                     expected);
}

std::optional<double> parse_notation(const Column& column, std::string_view cell) {
  if (column.kind == Column::Kind::kDate) return parse_date(cell, column.date_order);
  if (column.kind == Column::Kind::kTimeOfDay) return parse_time_of_day(cell);
  const std::optional<Amount> amount = parse_amount(cell);
  if (!amount) return {};
  const std::optional<double> value = amount->value(column.decimal_mark);
  // Among percentages, a bare number might be a fraction.
  const bool bare = amount->unit.empty() && (column.unit != "%" || value == 0.0);
  if (!value || (amount->unit != column.unit && !bare)) return {};
  return column.unit == "%" ? *value / 100 : *value;  // A workbook, too, holds 12% as 0.12.
}

RowEncoder::RowEncoder(CsvReader& csv, std::vector<Column> columns, Rows at, bool impute)
    : csv_(csv),
      columns_(std::move(columns)),
      at_(std::move(at)),
      impute_(impute),
      unknown_categories_(at_.size()) {
  for (const Column& column : columns_) width_ += column.width;
}

RowEncoder::RowEncoder(CsvReader& csv, const Table& pool, bool impute)
    : RowEncoder(csv, pool.columns, find_columns(csv, pool), impute) {}

void RowEncoder::encode(std::size_t i, double* out) {
  const Column& column = columns_[i];
  const std::string_view cell = csv_.cell(at_[i]);
  const auto refusal = [&](std::string_view advice) {
    return InputError(fmt::format("{}: column {} is {}; {}", csv_.place(), quote(column.name),
                                  cell.empty() ? "empty" : quote(cell), advice));
  };
  if (column.kind != Column::Kind::kBits && column.kind != Column::Kind::kCategory) {
    const bool plain = column.kind == Column::Kind::kNumber;
    const std::optional<double> value = plain ? csv_.number(at_[i]) : parse_notation(column, cell);
    *out = value.value_or(std::nan(""));
    if (std::abs(*out) <= 1e100) return;
    if (!std::isnan(*out)) {
      throw refusal(
          "features must be finite and at most 1e100 in size; correct it, or leave the "
          "column out with --ignore");
    }
    if (!is_missing(cell)) {
      if (!plain) throw refusal(notation_advice(column, cell));
      throw WordAmongNumbers(fmt::format("{}; {}", describe_word(csv_.place(), column.name, cell),
                                         kPlainNumbersAdvice));
    }
  } else if (column.kind == Column::Kind::kBits) {
    if (!is_bit_string(cell) || std::ssize(cell) != column.width)
      throw refusal(fmt::format("it needs {} zeros and ones, stored as text", column.width));
    for (const char bit : cell) *out++ = bit - '0';
    return;
  } else {
    std::fill_n(out, column.width, 0);
    const std::string key = key_function(column.match_case)(cell);
    const auto level = std::ranges::lower_bound(column.levels, key);
    if (level != column.levels.end() && *level == key) {
      if (const Index feature = column.width - (column.levels.end() - level); feature >= 0)
        out[feature] = 1;
      return;
    }
    // A column of no and yes, or of false and true, is often written as 0 and 1 elsewhere.
    const bool is_flag = column.width == 1 && column.levels.size() == 2;
    if (is_flag && csv_.reading().rules > 1 && (key == "0" || key == "1")) {
      *out = key == "1" ? 1 : 0;
      return;
    }
    ++unknown_categories_[i];
    if (!is_missing(cell)) return;
  }
  if (!impute_) throw refusal("fill it in, remove the row, or allow it with --missing impute");
}

void RowEncoder::operator()(double* out) {
  const auto is_empty = [&](Index column) { return column >= 0 && csv_.cell(column).empty(); };
  if (at_.size() > 1 && std::ranges::all_of(at_, is_empty)) {
    throw InputError(csv_.place() +
                     ": the row has no feature at all; write NA in one if it is a sample, or "
                     "remove it if it is a footnote");
  }
  for (std::size_t i = 0; i < columns_.size(); out += columns_[i++].width) {
    if (at_[i] < 0) {
      std::fill_n(out, columns_[i].width, 0);
    } else {
      encode(i, out);
    }
  }
}

void RowEncoder::note_unknown_categories(const Notes& notes) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (unknown_categories_[i] > 0) names.push_back(columns_[i].name);
  }
  if (names.empty()) return;
  notes(fmt::format(
      "{}: {} cell(s) in {} are missing or new, and count as none of the categories", csv_.name(),
      std::reduce(unknown_categories_.begin(), unknown_categories_.end()), quote_all(names)));
}

}  // namespace prospect
