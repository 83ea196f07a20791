// Weka's format: @relation, an @attribute line for each column, @data, and then rows of values or
// of "{index value, ...}". A line that starts with % is a comment.
#include <fmt/format.h>

#include <cmath>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_writer.hpp"
#include "table/dialects.hpp"

namespace prospect {
namespace {

/// Takes a value off the front of `rest`. It is in either kind of quotes, or ends at one of
/// `stops`.
std::string take_value(std::string_view& rest, std::string_view stops) {
  rest = trim(rest);
  std::string value;
  if (rest.starts_with('\'') || rest.starts_with('"')) {
    std::size_t i = 1;
    for (; i < rest.size() && rest[i] != rest[0]; ++i) {
      if (rest[i] == '\\' && i + 1 < rest.size()) ++i;
      value += rest[i];
    }
    if (i == rest.size()) throw InputError("a quote is never closed; close it or remove it");
    rest.remove_prefix(i + 1);
  } else {
    const std::size_t end = std::min(rest.find_first_of(stops), rest.size());
    value = rest.substr(0, end);
    rest.remove_prefix(end);
  }
  rest = trim(rest);
  return value;
}

bool take_mark(std::string_view& rest, char mark) {
  if (!rest.starts_with(mark)) return false;
  rest = trim(rest.substr(1));
  return true;
}

class ArffReader {
 public:
  explicit ArffReader(double lines) : lines_(lines) {}

  void read(std::string_view line) {
    if (!line.empty() && !line.starts_with('%')) in_data_ ? read_row(line) : declare(line);
    csv_.end_row();
  }

  Translation finish(const std::string& name) {
    if (!in_data_) throw InputError(name + " has no @data line; put one before the rows");
    const auto named = std::ranges::find(declared_.names, "class", lowercase);
    const Index last = std::ssize(declared_.names) - 1;
    if (named != declared_.names.end()) {
      declared_.label = named - declared_.names.begin();
    } else if (std::ranges::count(declared_.nominal, last) > 0) {
      declared_.label = last;
    }
    return {std::move(declared_), csv_.take()};
  }

 private:
  void declare(std::string_view rest) {
    const std::string keyword = lowercase(take_value(rest, " \t"));
    if (keyword == "@relation") return;
    if (keyword == "@data" && !zeros_.empty()) {
      require_room(lines_, static_cast<double>(zeros_.size()), "the table");
      in_data_ = true;
      return;
    }
    if (keyword != "@attribute")
      throw InputError(quote(keyword) + " is out of place; give each @attribute, and then @data");
    declared_.names.push_back(take_value(rest, " \t{"));
    zeros_.emplace_back("0");
    if (take_mark(rest, '{')) {
      declared_.nominal.push_back(std::ssize(zeros_) - 1);
      std::vector<std::string>& values = declared_.values[declared_.nominal.back()];
      do {
        values.emplace_back(trim(take_value(rest, ",}")));
      } while (take_mark(rest, ','));
      zeros_.back() = values[0];
    } else if (lowercase(rest).starts_with("relational")) {
      throw InputError("relational attributes are not read; flatten the table");
    }
  }

  void read_row(std::string_view rest) {
    std::vector<std::string> cells;
    if (take_mark(rest, '{')) {
      cells = zeros_;
      while (!take_mark(rest, '}')) {
        const double index = parse_number(take_value(rest, " \t")).value_or(-1);
        if (!(index >= 0 && index < static_cast<double>(cells.size())) ||
            index != std::floor(index))
          throw InputError("a sparse row is {index value, ...}, with attributes counted from 0");
        cells[std::llround(index)] = take_value(rest, ",}");
        take_mark(rest, ',');
      }
    } else {
      while (!rest.empty() && !rest.starts_with('%') && !rest.starts_with('{')) {
        cells.push_back(take_value(rest, ", \t%"));
        take_mark(rest, ',');
      }
    }
    if (!rest.empty() && !rest.starts_with('%'))
      throw InputError(quote(rest) + " follows the values; weights are not read, so remove it");
    std::size_t bytes = 0;
    for (const std::string& cell : cells) bytes += cell.size() + 1;
    kUnpackedLimit.check(bytes_ += bytes, "the table");
    for (const std::string& cell : cells) csv_.verbatim(cell);
  }

  double lines_;
  std::size_t bytes_ = 0;
  bool in_data_ = false;
  Declarations declared_;
  std::vector<std::string> zeros_;  ///< What a sparse row means by leaving each column out.
  CsvWriter csv_;
};

}  // namespace

std::optional<Translation> from_arff(const std::string& name, std::string_view text) {
  std::string_view first;
  for (std::string_view rest = text; !rest.empty() && (first.empty() || first[0] == '%');)
    first = take_line(rest);
  if (lowercase(first.substr(0, 9)) != "@relation") return {};

  ArffReader reader(static_cast<double>(count_lines(text)));
  for (Index line = 1; !text.empty(); ++line) {
    try {
      reader.read(take_line(text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}:{}: {}", name, line, error.what()));
    }
  }
  return reader.finish(name);
}

}  // namespace prospect
