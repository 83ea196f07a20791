// Which class each of the user's label texts stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/classes.hpp"
#include "table/keys.hpp"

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

/// Removes the skip labels, and returns their rows.
Rows take_skipped(std::vector<LabelCells>& all, const std::vector<std::string>& skip_labels);

struct Classes {
  std::vector<std::string> names = {"0", "1"};  ///< Of two, the negative one comes first.
  /// Whether the order of two was settled by a rule that the user may not have meant.
  bool guessed = false;
  bool presumed = false;  ///< Whether one of two is there only because there must be two.

  /// From `--classes`. Throws InputError.
  static Classes parse(std::string_view text);

  /// From the labels that there are. Notes give more than two, and any that look misspelt.
  static Classes infer(const std::vector<LabelCells>& all, const Notes& notes);

  [[nodiscard]] Index size() const { return std::ssize(names); }

  /// Empty if the label is no class.
  [[nodiscard]] std::optional<Index> classify(std::string_view label) const;

  /// "neither 'a' nor 'b'", or "none of 'a', 'b' and 'c'".
  [[nodiscard]] std::string none_of_them() const;

  /// In order of row, then class. Throws InputError at a label that is no class.
  [[nodiscard]] std::vector<Label> labels(const std::vector<LabelCells>& all) const;
};

/// A line for each true class, named in its first cell, and a column for each decision.
CostMatrix read_cost_matrix(const std::string& path, const Classes& classes);

/// The classes that such a file's header names.
Classes classes_of_cost_matrix(const std::string& path);

}  // namespace prospect
