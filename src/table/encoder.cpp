#include "table/encoder.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <set>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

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
  std::set<std::string_view> seen;
  for (const Column& column : pool.columns) {
    if (!seen.insert(column.name).second) {
      throw InputError(fmt::format("{}: several columns are named {}; give each its own name",
                                   pool.name, quote(column.name)));
    }
    at.push_back(sparse && column.name.size() > 1 && is_numeral(column.name.substr(1))
                     ? csv.find(column.name).value_or(-1)
                     : csv.require(column.name, "a feature of " + pool.name));
  }
  return at;
}

}  // namespace

bool is_bit_string(std::string_view cell) {
  return cell.size() >= 32 && cell.find_first_not_of("01") == std::string_view::npos;
}

void refuse_word(const std::string& place, const std::string& column, std::string_view cell) {
  throw InputError(fmt::format(
      "{}: column {} is {}, where a number is expected; write plain numbers with no units or "
      "thousands separators, or name the column in --categorical or --ignore",
      place, quote(column), quote(cell)));
}

RowEncoder::RowEncoder(CsvReader& csv, std::vector<Column> columns, Rows at, bool impute)
    : csv_(csv),
      columns_(std::move(columns)),
      at_(std::move(at)),
      impute_(impute),
      strangers_(at_.size()) {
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
  if (column.kind == Column::Kind::kNumber) {
    const std::optional<double> value = csv_.number(at_[i]);
    *out = value.value_or(std::nan(""));
    if (std::abs(*out) <= 1e100) return;
    if (!std::isnan(*out)) {
      throw refusal(
          "features must be finite and at most 1e100 in size; correct it, or leave the "
          "column out with --ignore");
    }
    if (!is_missing(cell)) refuse_word(csv_.place(), column.name, cell);
  } else if (column.kind == Column::Kind::kBits) {
    if (!is_bit_string(cell) || std::ssize(cell) != column.width)
      throw refusal(fmt::format("it needs {} zeros and ones, stored as text", column.width));
    for (const char bit : cell) *out++ = bit - '0';
    return;
  } else {
    std::fill_n(out, column.width, 0);
    const std::string key = label_key(cell);
    const auto level = std::ranges::lower_bound(column.levels, key);
    if (level != column.levels.end() && *level == key) {
      if (const Index feature = column.width - (column.levels.end() - level); feature >= 0)
        out[feature] = 1;
      return;
    }
    ++strangers_[i];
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

void RowEncoder::note_strangers(const Notes& notes) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (strangers_[i] > 0) names.push_back(columns_[i].name);
  }
  if (names.empty()) return;
  notes(fmt::format("{}: {} cell(s) in {} are missing or new, and count as none of the categories",
                    csv_.name(), std::reduce(strangers_.begin(), strangers_.end()),
                    quote_all(names)));
}

}  // namespace prospect
