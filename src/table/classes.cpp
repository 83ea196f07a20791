#include "table/classes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/csv_writer.hpp"
#include "table/table.hpp"

namespace prospect {
namespace {

/// A label such as "yes" or "0", which shows by itself whether it is the positive class.
struct SignedLabel {
  std::string_view key;
  int sign;  ///< It is 1 for a positive label, -1 for a negative one, and 0 for any other.
  std::string_view opposite;  ///< The other class, if only this one has been seen.
};

SignedLabel signed_label(std::string_view label) {
  constexpr std::array<SignedLabel, 7> kSignedLabels = {{{"1", 1, "0"},
                                                         {"true", 1, "false"},
                                                         {"yes", 1, "no"},
                                                         {"0", -1, "1"},
                                                         {"-1", -1, "1"},
                                                         {"false", -1, "true"},
                                                         {"no", -1, "yes"}}};
  if (label == "+1") return {"1", 1, "-1"};
  const auto* found = std::ranges::find(kSignedLabels, label_key(label), &SignedLabel::key);
  return found != kSignedLabels.end() ? *found : SignedLabel{"", 0, ""};
}

/// Orders labels: numbers come first, by value, and then words, by their keys.
bool sorts_before(const std::string& a, const std::string& b) {
  const auto place = [](const std::string& label) {
    return std::tuple(std::fmin(parse_number(label).value_or(HUGE_VAL), HUGE_VAL), label_key(label),
                      label);
  };
  return place(a) < place(b);
}

/// One distinct label of the files, and how often it occurs.
struct Spelling {
  std::string key;
  std::string text;   ///< The label as it was first written.
  std::string place;  ///< The place where it was first written.
  Index count = 0;
};

/// Returns whether `one` is rarer than `other`, and differs from it by one letter that is dropped,
/// added, changed or swapped. Numbered and lettered classes, such as type_a and type_b, do not
/// count.
bool looks_misspelt(const Spelling& one, const Spelling& other) {
  if (std::pair(one.count, &other) >= std::pair(other.count, &one)) return false;
  std::string_view a = one.key;
  std::string_view b = other.key;
  char before = ' ';
  for (; !a.empty() && b.starts_with(a[0]); a.remove_prefix(1), b.remove_prefix(1)) before = a[0];
  const bool at_end = a.size() == 1 && b.size() == 1;
  for (; !a.empty() && b.ends_with(a.back()); a.remove_suffix(1)) b.remove_suffix(1);

  const std::string differing = std::string(a) + std::string(b);
  const std::size_t length = std::max(one.key.size(), other.key.size());
  if (differing.find_first_of("0123456789") != std::string::npos || parse_number(other.key) ||
      length < 3 || (at_end && std::isalpha(static_cast<unsigned char>(before)) == 0))
    return false;
  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  const bool telling = length > 3 || a.size() != b.size() || 3 * one.count <= other.count;
  return swapped || (a.size() <= 1 && b.size() <= 1 && telling);
}

}  // namespace

Classes Classes::named(std::vector<std::string> names) {
  Classes classes{std::move(names)};
  kClassLimit.check(classes.size(), "--classes");
  bool sound = classes.size() >= 2;
  for (const std::string& name : classes.names)
    sound = sound && !name.empty() &&
            std::ranges::count(classes.names, exact_key(name), exact_key) == 1;
  if (sound) return classes;
  throw InputError(fmt::format(
      "--classes is {}; give different labels, and of two the negative one first: benign,malignant",
      quote(fmt::format("{}", fmt::join(classes.names, ",")))));
}

std::string place_of(const std::string& file, const LabelCells::Entry& entry) {
  return entry.line > 0 ? fmt::format("{}:{}", file, entry.line)
                        : fmt::format("{}, row {}", file, entry.row);
}

LabelCells labels_of(const Table& table) {
  LabelCells labels{table.name, {}};
  for (Index row = 0; row < table.rows(); ++row) {
    if (!table.labels[row].empty())
      labels.entries.push_back(
          {row, table.labels[row], table.lines.empty() ? 0 : table.lines[row]});
  }
  return labels;
}

Rows take_marked(std::vector<LabelCells>& all, const std::vector<std::string>& marks,
                 bool match_case) {
  const auto key_of = key_function(match_case);
  Rows rows;
  for (const std::string& mark : marks) {
    for (LabelCells& labels : all) {
      std::erase_if(labels.entries, [&, key = key_of(mark)](const LabelCells::Entry& entry) {
        if (key_of(entry.text) != key) return false;
        rows.push_back(entry.row);
        return true;
      });
    }
  }
  return rows;
}

Classes Classes::infer(const std::vector<LabelCells>& all, const Notes& notes, bool match_case,
                       const std::vector<std::string>& declared) {
  std::vector<Spelling> spellings;
  for (const auto& [file, entries] : all) {
    for (const LabelCells::Entry& entry : entries) {
      const std::string key = key_function(match_case)(entry.text);
      auto found = std::ranges::find(spellings, key, &Spelling::key);
      if (found == spellings.end() && is_missing(key) &&
          std::ranges::count(declared, entry.text) == 0)
        continue;
      if (found == spellings.end()) {
        kClassLimit.check(spellings.size() + 1, file);
        found = spellings.insert(found,
                                 {key, std::string(unguarded(entry.text)), place_of(file, entry)});
      }
      ++found->count;
    }
  }
  std::vector<std::string> seen;
  for (const Spelling& one : spellings) {
    seen.push_back(one.text);
    for (const Spelling& other : spellings) {
      if (!looks_misspelt(one, other) || lowercase(one.key) == lowercase(other.key)) continue;
      notes(
          fmt::format("warning: {}: the label {} looks like a misspelling of {}, but counts as a "
                      "class of its own; correct it, or name both in --classes",
                      one.place, quote(one.text), quote(other.text)));
    }
  }
  if (seen.size() > 2) {
    std::ranges::sort(seen, sorts_before);
    notes(
        fmt::format("there are {} classes: {}; --skip-label names an answer that is no class, "
                    "and --unlabelled a mark for no label yet",
                    seen.size(), quote_all(seen)));
    if (std::ranges::any_of(seen, [](const std::string& text) {
          return is_numeral(text) && text.find_first_of(".,") != std::string::npos;
        }))
      notes("if the labels are measured numbers, give --threshold or --goal regress");
    return {seen, false, false, match_case};
  }
  const bool presumed = seen.size() < 2;
  if (seen.empty()) return {.presumed = true, .match_case = match_case};
  if (seen.size() == 1) {
    const SignedLabel alone = signed_label(seen[0]);
    if (alone.sign == 0) return {{"not " + seen[0], seen[0]}, true, true, match_case};
    seen.emplace_back(alone.opposite);
  }
  const int first = signed_label(seen[0]).sign;
  const int second = signed_label(seen[1]).sign;
  const bool in_order = first != second ? first < second : sorts_before(seen[0], seen[1]);
  if (!in_order) std::swap(seen[0], seen[1]);
  return {seen, first * second >= 0, presumed, match_case};
}

std::optional<Index> Classes::classify(std::string_view label) const {
  auto found = std::ranges::find(names, label);
  if (found == names.end()) {
    const auto key_of = key_function(matches_case());
    found = std::ranges::find(names, key_of(label), key_of);
  }
  // The output escapes control characters.
  if (found == names.end()) found = std::ranges::find(names, unguarded(label), escaped_cell);
  return found != names.end() ? std::optional(found - names.begin()) : std::nullopt;
}

void Classes::note_spellings(const std::vector<LabelCells>& all, const Notes& notes) const {
  std::set<std::string> texts;
  for (const LabelCells& labels : all) {
    for (const LabelCells::Entry& entry : labels.entries) texts.insert(entry.text);
  }
  std::vector<std::string> blanks;
  std::vector<std::string> known;
  for (const std::string& text : texts) (classify(text) ? known : blanks).push_back(text);
  if (!blanks.empty()) {
    notes(
        fmt::format("rows marked {} count as unlabelled; if that is a class, name it in --classes",
                    quote_all(blanks)));
  }
  if (const std::string merged = case_variants(known); !matches_case() && !merged.empty()) {
    notes(
        fmt::format("warning: the labels {} differ only in case, and count as one class; "
                    "--match-case keeps them apart, and so does naming each in --classes",
                    merged));
  }
}

std::string Classes::none_of_them() const {
  return size() > 2 ? "none of " + quote_all(names)
                    : fmt::format("neither {} nor {}", quote(names[0]), quote(names[1]));
}

std::vector<Label> Classes::labels(const std::vector<LabelCells>& all) const {
  std::vector<Label> found;
  std::map<std::string_view, std::optional<Index>> values;  // Each spelling is classified once.
  for (const auto& [file, entries] : all) {
    for (const LabelCells::Entry& entry : entries) {
      const auto [known, is_new] = values.try_emplace(entry.text);
      if (is_new) known->second = classify(entry.text);
      if (const std::optional<Index> value = known->second) {
        found.push_back({entry.row, *value});
      } else if (!is_missing(entry.text)) {
        throw InputError(fmt::format(
            "{}: the label {} is {}; correct it, or name an answer that is no class with "
            "--skip-label, or a mark for no label yet with --unlabelled",
            place_of(file, entry), quote(entry.text), none_of_them()));
      }
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace prospect
