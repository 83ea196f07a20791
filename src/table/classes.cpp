#include "table/classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "prospect/error.hpp"
#include "table/table.hpp"

namespace prospect {
namespace {

struct Evident {
  std::string_view key;
  int sign;
  std::string_view opposite;
};

Evident evident(std::string_view label) {
  constexpr std::array<Evident, 7> kEvident = {{{"1", 1, "0"},
                                                {"true", 1, "false"},
                                                {"yes", 1, "no"},
                                                {"0", -1, "1"},
                                                {"-1", -1, "1"},
                                                {"false", -1, "true"},
                                                {"no", -1, "yes"}}};
  if (label == "+1") return {"1", 1, "-1"};
  const auto* found = std::ranges::find(kEvident, label_key(label), &Evident::key);
  return found != kEvident.end() ? *found : Evident{"", 0, ""};
}

std::string place_of(const std::string& file, const Labels::Entry& entry) {
  return entry.line > 0 ? fmt::format("{}:{}", file, entry.line)
                        : fmt::format("{}, row {}", file, entry.row);
}

bool sorts_before(const std::string& a, const std::string& b) {
  const auto x = parse_number(a);
  const auto y = parse_number(b);
  return x && y ? *x < *y : label_key(a) < label_key(b);
}

}  // namespace

std::string label_key(std::string_view label) {
  const auto number = parse_number(label);
  if (number && std::abs(*number) < 1e15) return fmt::format("{}", *number + 0.0);
  return lowercase(unguarded(trim(label)));
}

bool means_no_label(std::string_view label) {
  constexpr std::array<std::string_view, 8> kKeys = {"",  "na",   "n/a",  "nan",
                                                     "?", "#n/a", "null", "<na>"};
  return std::ranges::count(kKeys, label_key(label)) > 0;
}

Classes Classes::parse(std::string_view text) {
  const std::vector<std::string> names = split(text, ',');
  if (names.size() != 2 || names[0].empty() || names[1].empty() ||
      label_key(names[0]) == label_key(names[1])) {
    throw InputError(fmt::format(
        "--classes is {}; give two different labels, the negative one first: benign,malignant",
        quote(text)));
  }
  return {names[0], names[1]};
}

Labels labels_of(const Table& table) {
  Labels labels{table.name, {}};
  for (Index row = 0; row < table.rows(); ++row) {
    if (!table.labels[row].empty())
      labels.entries.push_back(
          {row, table.labels[row], table.lines.empty() ? 0 : table.lines[row]});
  }
  return labels;
}

Rows take_skipped(std::vector<Labels>& all, const std::vector<std::string>& skip_labels) {
  Rows rows;
  for (const std::string& skip : skip_labels) {
    for (Labels& labels : all) {
      std::erase_if(labels.entries, [&, key = label_key(skip)](const Labels::Entry& entry) {
        if (label_key(entry.text) != key) return false;
        rows.push_back(entry.row);
        return true;
      });
    }
  }
  return rows;
}

Classes Classes::infer(const std::vector<Labels>& all) {
  std::vector<std::string> seen;
  for (const auto& [file, entries] : all) {
    for (const Labels::Entry& entry : entries) {
      const auto same = [&](const std::string& other) {
        return other == entry.text || label_key(other) == label_key(entry.text);
      };
      if (std::ranges::any_of(seen, same) || means_no_label(entry.text)) continue;
      if (seen.size() == 2) {
        throw InputError(
            fmt::format("{}: the label {} is a third class, after {}; correct it, or name an "
                        "answer that is no class with --skip-label",
                        place_of(file, entry), quote(entry.text), quote_all(seen)));
      }
      seen.emplace_back(unguarded(entry.text));
    }
  }
  if (seen.empty()) return {};
  if (seen.size() == 1) {
    const Evident alone = evident(seen[0]);
    if (alone.sign == 0) return {"not " + seen[0], seen[0], true};
    seen.emplace_back(alone.opposite);
  }
  const int first = evident(seen[0]).sign;
  const int second = evident(seen[1]).sign;
  const bool in_order = first != second ? first < second : sorts_before(seen[0], seen[1]);
  return {seen[in_order ? 0 : 1], seen[in_order ? 1 : 0], first * second >= 0};
}

std::optional<bool> Classes::classify(std::string_view label) const {
  if (label == negative || label == positive) return label == positive;
  const std::string key = label_key(label);
  if (key == label_key(positive)) return true;
  if (key == label_key(negative)) return false;
  return std::nullopt;
}

std::vector<Observation> Classes::observations(const std::vector<Labels>& all) const {
  std::vector<Observation> found;
  for (const auto& [file, entries] : all) {
    for (const auto& [row, text, line] : entries) {
      if (const auto is_positive = classify(text)) {
        found.push_back({row, *is_positive});
      } else if (!means_no_label(text)) {
        throw InputError(fmt::format(
            "{}: the label {} is neither {} nor {}; correct it, or name an answer "
            "that is no class with --skip-label",
            place_of(file, {row, text, line}), quote(text), quote(negative), quote(positive)));
      }
    }
  }
  std::ranges::sort(found, {},
                    [](const Observation& one) { return std::pair(one.row, one.positive); });
  return found;
}

}  // namespace prospect
