#include "table/layout.hpp"

#include <map>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// What the choice of a layout needs to know about one record.
struct RecordShape {
  Index line;
  Index width;                  ///< The number of cells.
  Index used_width;             ///< The number of cells up to the last that is not empty.
  Index filled;                 ///< The number of cells that are not empty.
  Index numbers;                ///< The number of cells that are numerals.
  std::optional<double> first;  ///< The value of the first cell, if it is a number.
  bool comment;                 ///< The first cell starts with #.
  bool starts_quoted;
  bool names_labels;  ///< One of several cells is "label".

  explicit RecordShape(const Scanner& scanner)
      : line(scanner.line()),
        width(std::ssize(scanner.cells())),
        used_width(width),
        filled(width - std::ranges::count(scanner.cells(), "")),
        numbers(std::ranges::count_if(scanner.cells(), is_numeral)),
        first(parse_number(scanner.cells()[0])),
        comment(scanner.cells()[0].starts_with('#')),
        starts_quoted(scanner.starts_quoted()),
        names_labels(filled > 1 && std::ranges::count(scanner.cells(), "label", lowercase) > 0) {
    while (used_width > 0 && scanner.cells()[used_width - 1].empty()) --used_width;
  }

  [[nodiscard]] bool all_names() const { return numbers == 0 && filled > 1; }
};

/// The first records of a text as one delimiter splits them, and the header that they suggest.
class TrialSplit {
 public:
  TrialSplit(const std::string& text, Syntax syntax) : syntax_(syntax) {
    scan(text);
    std::map<Index, Index> counts;
    for (const RecordShape& one : records_) {
      if (one.width < 2 || ++counts[one.width] < agreeing_) continue;
      width_ = one.width;
      agreeing_ = counts[one.width];
    }
    if (width_ == 0) return;
    for (const RecordShape& one : records_)
      used_width_ = std::max(used_width_, one.width == width_ ? one.used_width : 0);
    header_ = labelled_header().value_or(likely_header());
  }

  [[nodiscard]] TextLayout layout() const {
    return {syntax_, records_[header_].line, has_row_names(header_)};
  }

  /// Returns whether this split fits the text better than `other`, whose delimiter wins a tie.
  [[nodiscard]] bool beats(const TrialSplit& other) const {
    if (is_labelled() != other.is_labelled()) return is_labelled();
    // Spaces also stand within cells and after commas, so they are the last resort.
    if (syntax_.delimiter == ' ') return is_headed() && support() > 2 * other.support();
    return support() > other.support();
  }

  /// Returns the number of records that have the usual width, plus one if a header fits them.
  [[nodiscard]] Index support() const { return agreeing_ + (is_headed() ? 1 : 0); }

 private:
  void scan(const std::string& text) try {
    constexpr std::size_t kRecords = 60;
    const std::string nameless;
    for (Scanner scanner(nameless, text, syntax_); records_.size() < kRecords && scanner.next();) {
      if (const RecordShape one(scanner); one.filled > 0) records_.push_back(one);
    }
  } catch (const InputError&) {
    // Either the delimiter is wrong, or the text has a fault that the reader will report.
  }

  [[nodiscard]] bool is_headed() const {
    return width_ > 0 && (records_[header_].width >= used_width_ || has_row_names(header_));
  }

  [[nodiscard]] bool is_labelled() const {
    return is_headed() && records_[header_].names_labels && 2 * support() > std::ssize(records_);
  }

  /// Returns whether record i is a header as R and pandas print it: one cell short, above rows that
  /// start with a quoted name or with their number.
  [[nodiscard]] bool has_row_names(std::size_t i) const {
    if (i + 1 >= records_.size() || records_[i].width != width_ - 1 || used_width_ != width_ ||
        !records_[i].all_names())
      return false;
    const double start = records_[i + 1].first.value_or(-1);
    bool counted = i + 2 < records_.size() && (start == 0 || start == 1);
    for (std::size_t j = i + 2; j < records_.size(); ++j)
      counted = counted && records_[j].first == start + static_cast<double>(j - i - 1);
    return counted || (records_[i].starts_quoted && records_[i + 1].starts_quoted);
  }

  /// Returns the first record with the cell "label" that fits the rows and is fuller than any above
  /// it.
  [[nodiscard]] std::optional<std::size_t> labelled_header() const {
    Index fullest = 0;
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const RecordShape& one = records_[i];
      const Index hash = one.comment && syntax_.delimiter == ' ' ? 1 : 0;
      if (one.names_labels && one.filled > fullest &&
          (one.used_width - hash == used_width_ || has_row_names(i)))
        return i;
      if (!one.comment) fullest = std::max(fullest, one.filled);
    }
    return {};
  }

  /// Returns the first record after the title. A line of a title is a comment, has another width
  /// than the rows, or is mostly empty. If numbers follow, only comments count as a title.
  [[nodiscard]] std::size_t likely_header() const {
    const auto is_title = [&](const RecordShape& one) {
      return one.comment || (one.width != width_ && one.used_width != used_width_) ||
             2 * one.filled <= used_width_;
    };
    const auto first_not = [&](const auto& holds) {
      return static_cast<std::size_t>(std::ranges::find_if_not(records_, holds) -
                                      records_.begin()) %
             records_.size();
    };
    const std::size_t i = first_not(is_title);
    if (i == 0) return 0;
    const RecordShape& above = records_[i - 1];
    const bool commented =  // numpy.savetxt writes the header as a comment.
        !records_[i].all_names() && above.comment &&
        above.width == width_ + (syntax_.delimiter == ' ' ? 1 : 0);
    if (commented || has_row_names(i - 1)) return i - 1;
    return 2 * records_[i].numbers < records_[i].filled ? i : first_not(&RecordShape::comment);
  }

  Syntax syntax_;
  std::vector<RecordShape> records_;
  Index width_ = 0;         ///< The most common width above 1.
  Index agreeing_ = 0;      ///< The number of records of that width.
  Index used_width_ = 0;    ///< The largest used width among those records.
  std::size_t header_ = 0;  ///< The header's position in records_.
};

}  // namespace

TextLayout find_layout(const std::string& text, std::string_view delimiters, Syntax syntax) {
  // Excel names the delimiter in a first line such as "sep=;".
  const bool declared = text.starts_with("sep=") && text.find_first_of("\r\n") == 5;
  const TextLayout plain{.syntax = syntax};
  TrialSplit best("", syntax);
  for (const char delimiter : declared ? std::string_view(text).substr(4, 1) : delimiters) {
    syntax.delimiter = delimiter;
    if (TrialSplit split(text, syntax); split.beats(best)) best = std::move(split);
  }
  TextLayout layout = best.support() > 0 ? best.layout() : plain;
  if (declared) layout = {syntax, std::max<Index>(2, layout.header_line), layout.row_names};
  return layout;
}

}  // namespace prospect
