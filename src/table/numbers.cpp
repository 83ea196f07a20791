#include "table/numbers.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_reader.hpp"

namespace prospect {

std::optional<double> NumberReader::operator()(const CsvReader& csv, Index column) {
  const std::string_view text = csv.cell(column);
  std::optional<double> value = parse_number(text);
  if (value && mark_ == '.' && ambiguity_.empty()) return value;
  const std::size_t at = text.find_first_of(".,");
  const bool marked = at != std::string_view::npos;
  if (marked && text[at] == ',') value = parse_numeral(text);
  if (!value) return {};
  seen_.resize(csv.header().size());
  if (std::isfinite(*value) && *value != 0) seen_[column] |= marked ? kMarked : kWhole;
  if (!marked) return value;

  const auto refusal = [&](std::string_view fault) {
    return fmt::format("{}: column {} is {}, {}; use one decimal mark and no thousands separators",
                       csv.place(), quote(csv.header()[column]), quote(text), fault);
  };
  if (mark_ != '\0' && mark_ != text[at])
    throw InputError(refusal("but earlier numbers have the other decimal mark"));
  const char usual = csv.delimiter() == ';' ? ',' : '.';
  if (text[at] == usual || text.size() - at != 4 || std::abs(*value) < 1 ||
      std::abs(*value) >= 1000) {
    ambiguity_.clear();
  } else if (mark_ == '\0') {
    ambiguity_ = refusal("where the mark may part thousands or decimals");
  }
  mark_ = text[at];
  return value;
}

// Three decimals after a point are common, and a column that has them throughout is at worst in
// other units.
void NumberReader::settle() const {
  if (!ambiguity_.empty() && (mark_ == ',' || std::ranges::count(seen_, kWhole | kMarked) > 0))
    throw InputError(ambiguity_);
}

}  // namespace prospect
