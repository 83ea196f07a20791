#include "table/layout.hpp"

#include <map>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/scanner.hpp"

namespace prospect {
namespace {

/// Of one record that is not blank.
struct Outline {
  Index line;
  Index width;
  Index filled;
  Index numbers;
  bool comment;
  bool starts_quoted;

  [[nodiscard]] bool all_names() const { return numbers == 0 && filled > 1; }
};

std::vector<Outline> outline(const std::string& text, char delimiter) {
  constexpr std::size_t kRecords = 60;
  const std::string nameless;
  std::vector<Outline> all;
  try {
    for (Scanner scanner(nameless, text, delimiter); all.size() < kRecords && scanner.next();) {
      const auto& cells = scanner.cells();
      const Index filled = std::ssize(cells) - std::ranges::count(cells, "");
      if (filled == 0) continue;
      all.push_back({scanner.line(), std::ssize(cells), filled,
                     std::ranges::count_if(cells, is_numeral), cells[0].starts_with('#'),
                     scanner.starts_quoted()});
    }
  } catch (const InputError&) {  // The wrong delimiter; or a fault, which the reader will meet too.
    return all;
  }
  return all;
}

struct Reading {
  TextLayout layout;
  Index width = 0;     ///< The most common.
  Index agreeing = 0;  ///< Records of that width, and the header if it can head them.
  bool headed = false;
};

Reading read_as(const std::string& text, char delimiter) {
  const std::vector<Outline> all = outline(text, delimiter);
  if (all.empty()) return {};
  Reading reading;
  std::map<Index, Index> counts;
  for (const Outline& one : all) {
    if (one.width < 2 || ++counts[one.width] < reading.agreeing) continue;
    reading.width = one.width;
    reading.agreeing = counts[one.width];
  }
  const Index width = reading.width;

  // A title is of another width, or else padded with empty cells. Names must follow it.
  const auto is_title = [&](const Outline& one) {
    return one.comment || one.width != width || 2 * one.filled <= width;
  };
  auto header = std::ranges::find_if_not(all, is_title);
  const bool below_another = header != all.begin() && header != all.end();
  const bool row_names = below_another && header[-1].width == width - 1 &&
                         header[-1].starts_quoted && header->starts_quoted &&
                         header[-1].all_names();
  if (row_names || (below_another && !header->all_names() && header[-1].comment &&
                    header[-1].width == width + (delimiter == ' ' ? 1 : 0))) {
    --header;  // The comment is the header, as numpy.savetxt writes it.
  } else if (!below_another || 2 * header->numbers >= header->filled) {
    header = all.begin();
  }
  reading.layout = {delimiter, header->line, row_names};
  reading.headed = width > 1 && (header->width >= width || row_names);
  if (reading.headed) ++reading.agreeing;
  return reading;
}

}  // namespace

std::optional<double> parse_numeral(std::string_view cell) {
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  return parse_number(pointed);
}

TextLayout find_layout(const std::string& text, std::string_view delimiters) {
  if (text.starts_with("sep=") && text.find_first_of("\r\n") == 5)  // Excel's.
    return {text[4], std::max<Index>(2, read_as(text, text[4]).layout.header_line)};
  Reading best;
  for (const char delimiter : delimiters) {
    const Reading reading = read_as(text, delimiter);
    // Spaces also stand within cells and after commas, so they are the last resort.
    if (delimiter == ' ' && (!reading.headed || 2 * best.agreeing >= reading.agreeing)) continue;
    if (reading.agreeing > best.agreeing) best = reading;
  }
  return best.layout;
}

}  // namespace prospect
