#include "table/layout.hpp"

#include <map>

#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Of one record that is not blank.
struct Outline {
  Index line;
  Index width;
  Index reach;  ///< Without its last empty cells.
  Index filled;
  Index numbers;
  std::optional<double> first;
  bool comment;
  bool starts_quoted;
  bool names_labels;

  explicit Outline(const Scanner& scanner)
      : line(scanner.line()),
        width(std::ssize(scanner.cells())),
        reach(width),
        filled(width - std::ranges::count(scanner.cells(), "")),
        numbers(std::ranges::count_if(scanner.cells(), is_numeral)),
        first(parse_number(scanner.cells()[0])),
        comment(scanner.cells()[0].starts_with('#')),
        starts_quoted(scanner.starts_quoted()),
        names_labels(filled > 1 && std::ranges::count(scanner.cells(), "label", lowercase) > 0) {
    while (reach > 0 && scanner.cells()[reach - 1].empty()) --reach;
  }

  [[nodiscard]] bool all_names() const { return numbers == 0 && filled > 1; }
};

/// The first records, as one delimiter splits them.
class TrialSplit {
 public:
  TrialSplit(const std::string& text, Syntax syntax) : syntax_(syntax) {
    scan(text);
    std::map<Index, Index> counts;
    for (const Outline& one : all_) {
      if (one.width < 2 || ++counts[one.width] < agreeing_) continue;
      width_ = one.width;
      agreeing_ = counts[one.width];
    }
    if (width_ == 0) return;
    for (const Outline& one : all_) reach_ = std::max(reach_, one.width == width_ ? one.reach : 0);
    header_ = labelled_header().value_or(likely_header());
  }

  [[nodiscard]] TextLayout layout() const {
    return {syntax_, all_[header_].line, has_row_names(header_)};
  }

  /// Whether it beats one by a delimiter that is preferred.
  [[nodiscard]] bool beats(const TrialSplit& other) const {
    if (is_labelled() != other.is_labelled()) return is_labelled();
    // Spaces also stand within cells and after commas, so they are the last resort.
    if (syntax_.delimiter == ' ') return is_headed() && support() > 2 * other.support();
    return support() > other.support();
  }

  [[nodiscard]] Index support() const { return agreeing_ + (is_headed() ? 1 : 0); }

 private:
  void scan(const std::string& text) try {
    constexpr std::size_t kRecords = 60;
    const std::string nameless;
    for (Scanner scanner(nameless, text, syntax_); all_.size() < kRecords && scanner.next();) {
      if (const Outline one(scanner); one.filled > 0) all_.push_back(one);
    }
  } catch (const InputError&) {  // The wrong delimiter; or a fault, which the reader will meet too.
  }

  [[nodiscard]] bool is_headed() const {
    return width_ > 0 && (all_[header_].width >= reach_ || has_row_names(header_));
  }

  [[nodiscard]] bool is_labelled() const {
    return is_headed() && all_[header_].names_labels && 2 * support() > std::ssize(all_);
  }

  /// As R and pandas print a table: the rows start with a quoted name or their number.
  [[nodiscard]] bool has_row_names(std::size_t i) const {
    if (i + 1 >= all_.size() || all_[i].width != width_ - 1 || reach_ != width_ ||
        !all_[i].all_names())
      return false;
    const double start = all_[i + 1].first.value_or(-1);
    bool counted = i + 2 < all_.size() && (start == 0 || start == 1);
    for (std::size_t j = i + 2; j < all_.size(); ++j)
      counted = counted && all_[j].first == start + static_cast<double>(j - i - 1);
    return counted || (all_[i].starts_quoted && all_[i + 1].starts_quoted);
  }

  /// A line with the cell "label", if it fits the rows and none above it is as full.
  [[nodiscard]] std::optional<std::size_t> labelled_header() const {
    Index fullest = 0;
    for (std::size_t i = 0; i < all_.size(); ++i) {
      const Outline& one = all_[i];
      const Index hash = one.comment && syntax_.delimiter == ' ' ? 1 : 0;
      if (one.names_labels && one.filled > fullest &&
          (one.reach - hash == reach_ || has_row_names(i)))
        return i;
      if (!one.comment) fullest = std::max(fullest, one.filled);
    }
    return {};
  }

  /// A title is of another width, or else padded with empty cells. Names must follow it.
  [[nodiscard]] std::size_t likely_header() const {
    const auto is_title = [&](const Outline& one) {
      return one.comment || (one.width != width_ && one.reach != reach_) ||
             2 * one.filled <= reach_;
    };
    const auto first_not = [&](const auto& holds) {
      return static_cast<std::size_t>(std::ranges::find_if_not(all_, holds) - all_.begin()) %
             all_.size();
    };
    const std::size_t i = first_not(is_title);
    if (i == 0) return 0;
    const Outline& above = all_[i - 1];
    const bool commented =  // As numpy.savetxt writes a header.
        !all_[i].all_names() && above.comment &&
        above.width == width_ + (syntax_.delimiter == ' ' ? 1 : 0);
    if (commented || has_row_names(i - 1)) return i - 1;
    return 2 * all_[i].numbers < all_[i].filled ? i : first_not(&Outline::comment);
  }

  Syntax syntax_;
  std::vector<Outline> all_;
  Index width_ = 0;     ///< The most common, of those above 1.
  Index agreeing_ = 0;  ///< Records of that width,
  Index reach_ = 0;     ///< and how far any of them is filled.
  std::size_t header_ = 0;
};

}  // namespace

TextLayout find_layout(const std::string& text, std::string_view delimiters, Syntax syntax) {
  const bool told = text.starts_with("sep=") && text.find_first_of("\r\n") == 5;  // By Excel.
  const TextLayout plain{.syntax = syntax};
  TrialSplit best("", syntax);
  for (const char delimiter : told ? std::string_view(text).substr(4, 1) : delimiters) {
    syntax.delimiter = delimiter;
    if (TrialSplit split(text, syntax); split.beats(best)) best = std::move(split);
  }
  TextLayout layout = best.support() > 0 ? best.layout() : plain;
  if (told) layout = {syntax, std::max<Index>(2, layout.header_line), layout.row_names};
  return layout;
}

}  // namespace prospect
