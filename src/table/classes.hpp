// Which class each of the user's label texts stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/labels.hpp"
#include "table/keys.hpp"
#include "table/reading.hpp"

namespace prospect {

struct Table;

/// The label cells of one file that are not empty.
struct LabelCells {
  struct Entry {
    Index row;  ///< Of the pool.
    std::string text;
    Index line;  ///< Of the file; 0 if it has no lines.
  };

  std::string file;
  std::vector<Entry> entries;
};

LabelCells labels_of(const Table& table);

/// Removes the labels that are one of `marks`, and returns their rows.
Rows take_marked(std::vector<LabelCells>& all, const std::vector<std::string>& marks,
                 bool match_case);

struct Classes {
  std::vector<std::string> names = {"0", "1"};  ///< Of two, the negative one comes first.
  /// Whether the order of two was settled by a rule that the user may not have meant.
  bool guessed = false;
  bool presumed = false;    ///< Whether one of two is there only because there must be two.
  bool match_case = false;  ///< Whether that was asked for. See matches_case().

  /// From `--classes`. Throws InputError.
  static Classes parse(std::string_view text);

  /// From the labels that there are. Notes give more than two, and any that look misspelt.
  /// A label such as NA is no class, unless it is among the `declared` ones.
  static Classes infer(const std::vector<LabelCells>& all, const Notes& notes,
                       bool match_case = false, const std::vector<std::string>& declared = {});

  /// Whether letter case tells labels apart: on request, or because only case tells two names
  /// apart.
  [[nodiscard]] bool matches_case() const { return match_case || !case_variants(names).empty(); }

  /// What the spellings of one label share.
  [[nodiscard]] std::string key(std::string_view label) const {
    return key_function(matches_case())(label);
  }

  /// Notes the labels that are no class, and those that differ only in case and are merged.
  void note_spellings(const std::vector<LabelCells>& all, const Notes& notes) const;

  [[nodiscard]] Index size() const { return std::ssize(names); }

  /// Empty if the label is no class.
  [[nodiscard]] std::optional<Index> classify(std::string_view label) const;

  /// "neither 'a' nor 'b'", or "none of 'a', 'b' and 'c'".
  [[nodiscard]] std::string none_of_them() const;

  /// In order of row, then class. Throws InputError at a label that is no class.
  [[nodiscard]] std::vector<Label> labels(const std::vector<LabelCells>& all) const;
};

/// The file has a line for each true class and a column for each decision, in any order. One
/// column names each line's class, and columns that name no class are passed over with a note.
CostMatrix read_cost_matrix(const std::string& path, const Classes& classes,
                            const Reading& reading = {}, const Notes& notes = {});

/// The classes that have a line in such a file, and those of `labels` that have only a column.
Classes classes_of_cost_matrix(const std::string& path, const Reading& reading = {},
                               const std::vector<LabelCells>& labels = {});

}  // namespace prospect
