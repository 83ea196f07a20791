#include "table/infer_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/amounts.hpp"
#include "table/column_profile.hpp"
#include "table/encoder.hpp"
#include "table/free_text.hpp"
#include "table/keys.hpp"

namespace prospect {
namespace {

bool is_identifier_name(const std::string& name) {
  const std::string lower = lowercase(name);
  for (const char* whole : {"id", "index", "idx", "row", "rowname", "rownames", "level_0", "...1",
                            "#", "no", "no.", "key"}) {
    if (lower == whole) return true;
  }
  return name.ends_with("ID") || name.ends_with("Id") ||
         (lower.size() > 3 && lower.ends_with("id") &&
          std::string_view("_ .-").find(lower.end()[-3]) != std::string_view::npos);
}

void profile_rows(CsvReader& csv, const std::vector<ColumnProfile*>& all, Index most_rows) {
  for (Index row = 0; row < most_rows && !all.empty() && csv.next(); ++row) {
    for (ColumnProfile* profile : all) profile->add(csv);
  }
  csv.rewind();
}

/// Returns whether the column is declared categorical, or else under a tenth of its cells are
/// numbers in any format and they do not all share a unit.
bool is_mostly_words(const ColumnProfile& profile) {
  const bool measured = profile.in_unit == profile.filled &&
                        profile.unit.find_first_of("0123456789") == std::string::npos;
  return profile.bits == 0 &&
         (profile.as_category ||
          (10 * (profile.numbers.count + profile.formatted) < profile.filled && !measured));
}

/// Returns whether the cells are a few repeated bands, such as "< 0 EUR" and "1 - 200 EUR". Numbers
/// with thousands separators are not.
bool is_bands(const ColumnProfile& profile) {
  constexpr Index kMostBands = 50;
  return profile.numbers.count == 0 && !profile.sums.is_complete() &&
         std::ssize(profile.keys) <= std::min(kMostBands, profile.filled / 2);
}

/// Returns whether the cells are codes of which some happen to be numbers, such as "PC 17599" and
/// "3101282".
bool is_codes(const ColumnProfile& profile) {
  return profile.codes >= 3 && 10 * profile.codes >= profile.filled;
}

/// Decides what the columns of one table are, and collects the faults of them all.
class ColumnInference {
 public:
  ColumnInference(const CsvReader& csv, const Notes& notes)
      : csv_(csv), notes_(notes), first_rules_(csv.reading().rules == 1) {}

  /// Returns nothing for a column that is left out or at fault.
  std::optional<Column> operator()(const ColumnProfile& profile) {
    const std::string& name = name_of(profile);
    if (profile.bits > 0) return Column{name, Column::Kind::kBits, profile.bits};
    std::optional<Column> notation = read_notation(profile);
    const bool text = !notation && is_text(profile);
    if (text) warn_of_dates(profile);
    if (const std::string_view reason = reason_to_drop(profile, text); !reason.empty()) {
      note_dropped(profile, reason, text);
      return {};
    }
    if (text) return categories(profile);
    if (notation) return notation;
    if (profile.numbers.misfit_line > 0) {
      add_misfit(profile);
      return {};
    }
    if (profile.whole && profile.rises && profile.filled >= kShortestSerial &&
        !profile.forced_feature)
      serials_.push_back(name);
    return Column{name};
  }

  /// Throws InputError with every fault, or if there is no feature because of free text.
  void finish(const std::vector<Column>& columns, bool features_optional) {
    if (!misfits_.empty()) {
      faults_.insert(faults_.begin(),
                     fmt::format("{}; {}", fmt::join(misfits_, "; "), kPlainNumbersAdvice));
    }
    if (!faults_.empty()) throw InputError(fmt::format("{}", fmt::join(faults_, ". ")));
    if (columns.empty() && !free_text_.empty() && !features_optional) {
      throw InputError(
          fmt::format("{} has no feature column: {}", csv_.name(), fmt::join(free_text_, "; ")));
    }
    for (const std::string& text : free_text_)
      notes_(fmt::format("{}: {}. It is left out", csv_.name(), text));
    if (serials_.empty()) return;
    const bool alone = serials_.size() == columns.size();
    notes_(fmt::format(
        "{}{}: column {} rises from row to row like a serial number, and is used as {} feature; "
        "--ignore leaves it out, and --use confirms it",
        alone ? "warning: " : "", csv_.name(), quote_all(serials_), alone ? "the only" : "a"));
  }

 private:
  static constexpr Index kShortestSerial = 20;

  [[nodiscard]] const std::string& name_of(const ColumnProfile& profile) const {
    return csv_.header()[profile.column];
  }

  [[nodiscard]] std::string place_of(const ColumnProfile& profile) const {
    return fmt::format("{}: column {}", csv_.name(), quote(name_of(profile)));
  }

  [[nodiscard]] bool is_text(const ColumnProfile& profile) const {
    return is_mostly_words(profile) ||
           (!first_rules_ && profile.filled > 0 && (is_bands(profile) || is_codes(profile)));
  }

  /// Returns the column if all of its cells are dates, times of day, percentages or sums of money.
  [[nodiscard]] std::optional<Column> read_notation(const ColumnProfile& profile) const {
    if (first_rules_ || profile.numbers.misfit_line == 0) return {};
    Column column{name_of(profile), Column::Kind::kDate};
    const auto fit = [&](DateOrder order) {
      return profile.dates.at(static_cast<std::size_t>(order)).is_complete();
    };
    if (fit(DateOrder::kUnknown)) return column;
    if (fit(DateOrder::kDayFirst) != fit(DateOrder::kMonthFirst)) {
      column.date_order = fit(DateOrder::kDayFirst) ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
      return column;
    }
    if (profile.times.is_complete()) return Column{column.name, Column::Kind::kTimeOfDay};

    column.kind = Column::Kind::kAmount;
    column.unit = profile.percentages.is_complete() ? "%"
                  : profile.sums.is_complete()      ? profile.currency
                                                    : "";
    if (column.unit.empty()) return {};
    if (profile.amount_marks.size() == 1) column.decimal_mark = *profile.amount_marks.begin();
    if (profile.amount_marks.empty() && takes_decimal_point(column.unit) && csv_.delimiter() != ';')
      column.decimal_mark = '.';
    return column;
  }

  /// Warns of a column of text that is mostly dates or times.
  void warn_of_dates(const ColumnProfile& profile) const {
    const CellFit& dates = *std::ranges::max_element(profile.dates, {}, &CellFit::count);
    const CellFit& best = profile.times.count > dates.count ? profile.times : dates;
    if (first_rules_ || 2 * std::max(profile.like_dates, best.count) <= profile.filled) return;
    const bool ambiguous = best.is_complete();
    const CellFit& shown = ambiguous ? profile.dates[0] : best;
    notes_(fmt::format(
        "warning: {}:{}: column {} is {}, which {}, so the column is read as text and its order is "
        "lost; write dates as 2024-03-01 and times as 14:30, or confirm it with --categorical",
        csv_.name(), shown.misfit_line, quote(name_of(profile)), quote(shown.misfit),
        ambiguous ? "may have the day or the month first" : "is no ISO date or time"));
  }

  /// Returns why the column is left out, or an empty text if it is a feature.
  [[nodiscard]] std::string_view reason_to_drop(const ColumnProfile& profile, bool text) const {
    const std::string& name = name_of(profile);
    if (profile.filled == 0) return "is empty";
    if (profile.forced_feature || profile.as_category) return "";
    if (name.empty() || name.starts_with("Unnamed: 0") ||
        (name == "X" && profile.column == 0 && profile.counts_rows && profile.filled >= 10))
      return "looks like a saved index";
    const bool named =
        is_identifier_name(name) && (profile.whole || profile.numbers.count < profile.filled);
    const bool scattered_codes =
        text && !is_mostly_words(profile) && 2 * std::ssize(profile.keys) > profile.keyed;
    return (profile.is_unique() && (named || text)) || scattered_codes ? "looks like an identifier"
                                                                       : "";
  }

  [[nodiscard]] std::optional<std::string_view> free_text_in(const ColumnProfile& profile) const {
    return diagnose_free_text(name_of(profile),
                              {profile.spellings.begin(), profile.spellings.end()});
  }

  void note_dropped(const ColumnProfile& profile, std::string_view reason, bool text) {
    const std::string& name = name_of(profile);
    if (profile.filled == 0 && name.empty()) return;
    const std::string shown = name.empty() ? std::to_string(profile.column + 1) : quote(name);
    if (const auto diagnosis = text && profile.filled > 0 ? free_text_in(profile) : std::nullopt)
      return free_text_.push_back(fmt::format("column {} {}", shown, *diagnosis));
    notes_(fmt::format("{}: column {} {}, and is left out{}", csv_.name(), shown, reason,
                       profile.filled == 0 ? ""
                       : name.empty()      ? "; name it to make it a feature"
                                      : "; --use makes it a feature, and --id-column shows it"));
  }

  std::optional<Column> categories(const ColumnProfile& profile) {
    constexpr Index kManyCategories = 20;
    const std::vector<std::string> levels(profile.keys.begin(), profile.keys.end());
    const auto diagnosis =
        std::ssize(levels) > kManyCategories ? free_text_in(profile) : std::nullopt;
    if (std::ssize(levels) > kCategoryLimit.most) {
      faults_.push_back(
          diagnosis
              ? fmt::format("{} {}; leave it out with --ignore", place_of(profile), *diagnosis)
              : fmt::format("{} has more than {} {}; {}", place_of(profile), kCategoryLimit.most,
                            kCategoryLimit.noun, kCategoryLimit.remedy));
      return {};
    }
    if (diagnosis && !profile.as_category)
      notes_(
          fmt::format("warning: {} {}. It is read as categories", place_of(profile), *diagnosis));
    const std::string merged = case_variants({profile.spellings.begin(), profile.spellings.end()});
    if (!profile.match_case && !merged.empty()) {
      notes_(fmt::format(
          "{}: {} differ only in case, and count as one category; --match-case keeps them apart",
          place_of(profile), merged));
    }
    const auto is_pair = [&](std::string_view no, std::string_view yes) {
      return levels.size() == 2 && lowercase(levels[0]) == no && lowercase(levels[1]) == yes;
    };
    return Column{
        .name = name_of(profile),
        .kind = Column::Kind::kCategory,
        .width = is_pair("false", "true") || is_pair("no", "yes") ? 1 : std::ssize(levels),
        .levels = levels,
        .match_case = profile.match_case};
  }

  /// Records the first cell that keeps a column from being numbers. Among amounts, that is the
  /// first cell which is no amount.
  void add_misfit(const ColumnProfile& profile) {
    constexpr std::size_t kMostListed = 40;
    const CellFit* fit = &profile.numbers;
    if (!profile.currency.empty() && profile.sums.misfit_line > 0) fit = &profile.sums;
    if (profile.percentages.count > fit->count && profile.percentages.misfit_line > 0)
      fit = &profile.percentages;
    if (misfits_.size() == kMostListed) misfits_.emplace_back("and there are more such columns");
    if (misfits_.size() > kMostListed) return;
    misfits_.push_back(describe_word(fmt::format("{}:{}", csv_.name(), fit->misfit_line),
                                     name_of(profile), fit->misfit,
                                     fit == &profile.percentages ? "a percentage"
                                     : fit == &profile.sums ? "a sum in " + quote(profile.currency)
                                                            : "a number"));
  }

  const CsvReader& csv_;
  const Notes& notes_;
  bool first_rules_;  ///< Rules 1 know no dates, amounts, bands or codes.
  std::vector<std::string> misfits_;
  std::vector<std::string> faults_;
  std::vector<std::string> free_text_;
  std::vector<std::string> serials_;
};

/// Says how dates, times and amounts became numbers.
void note_notations(const std::string& file, const std::vector<Column>& columns,
                    const Notes& notes) {
  std::map<std::string, std::vector<std::string>> names;
  for (const Column& column : columns) {
    using enum Column::Kind;
    if (column.kind == kTimeOfDay) names["times of day, in hours"].push_back(column.name);
    if (column.kind == kAmount)
      names[column.unit == "%" ? "percentages" : "sums of money"].push_back(column.name);
    if (column.kind != kDate) continue;
    names[column.date_order == DateOrder::kUnknown    ? "dates, in days"
          : column.date_order == DateOrder::kDayFirst ? "dates with the day first, in days"
                                                      : "dates with the month first, in days"]
        .push_back(column.name);
  }
  for (const auto& [what, those] : names) {
    notes(fmt::format("{}: {} {} read as {}; --ignore leaves a column out", file, quote_all(those),
                      those.size() == 1 ? "is" : "are", what));
  }
}

/// Says which columns became categories. The first few are listed with their categories, because a
/// column may have been read that way by mistake.
void note_categories(const std::string& file, const std::vector<Column>& columns,
                     const Notes& notes) {
  constexpr int kInFull = 4;
  int count = 0;
  std::vector<std::string> others;
  for (const Column& column : columns) {
    if (column.width != std::ssize(column.levels)) continue;
    if (++count > kInFull) {
      others.push_back(column.name);
      continue;
    }
    notes(fmt::format(
        "{}: column {} is read as {} categories, a feature for each ({}); --ignore leaves it out",
        file, quote(column.name), column.width, quote_all(column.levels)));
  }
  if (!others.empty()) notes(fmt::format("{}: likewise {}", file, quote_all(others)));
}

}  // namespace

std::vector<std::string> declared_values(const CsvReader& csv, Index column) {
  const auto found = csv.declared().values.find(column);
  if (csv.reading().rules == 1 || found == csv.declared().values.end()) return {};
  return found->second;
}

std::vector<Column> infer_columns(CsvReader& csv, Rows& candidates, const TableOptions& options,
                                  const Notes& notes, RowsExamined extent) {
  constexpr Index kMostCellsSampled = 200'000;
  Rows categories = csv.declared().nominal;
  for (const std::string& name : options.categorical)
    categories.push_back(csv.require(name, "--categorical"));
  categories = united(categories, {});
  Rows forced;
  for (const std::string& name : options.use) forced.push_back(csv.require(name, "--use"));
  const auto new_profile = [&](Index column) {
    const bool category = std::ranges::binary_search(categories, column);
    const std::vector<std::string> declared = declared_values(csv, column);
    return ColumnProfile{.column = column,
                         .as_category = category,
                         .forced_feature = std::ranges::count(forced, column) > 0,
                         .counts_numbers = category || is_identifier_name(csv.header()[column]),
                         .match_case = options.match_case || !case_variants(declared).empty(),
                         .declared = declared};
  };

  std::vector<ColumnProfile> all;
  std::vector<ColumnProfile*> to_profile;
  all.reserve(candidates.size());
  for (const Index column : candidates)
    to_profile.push_back(&all.emplace_back(new_profile(column)));
  profile_rows(csv, to_profile,
               extent == RowsExamined::kAllRows ? kRowLimit.most
                                                : 100 + kMostCellsSampled / (1 + std::ssize(all)));
  // A column that is empty so far, or has words in it, is profiled again over all rows.
  std::erase_if(to_profile, [&](const ColumnProfile* one) {
    const bool has_word = csv.reading().rules > 1 && one->bits == 0 && one->numbers.misfit_line > 0;
    return one->filled > 0 && !is_mostly_words(*one) && !has_word;
  });
  for (ColumnProfile* profile : to_profile) {
    *profile = new_profile(profile->column);
    profile->counts_numbers = true;
  }
  profile_rows(csv, to_profile, kRowLimit.most);

  std::vector<Column> columns;
  candidates.clear();
  ColumnInference inference(csv, notes);
  for (const ColumnProfile& profile : all) {
    if (std::optional<Column> column = inference(profile)) {
      columns.push_back(std::move(*column));
      candidates.push_back(profile.column);
    }
  }
  inference.finish(columns, options.features_optional);
  note_notations(csv.name(), columns, notes);
  note_categories(csv.name(), columns, notes);
  return columns;
}

}  // namespace prospect
