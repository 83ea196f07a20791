// Which of the user's label texts is the positive class.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/basics.hpp"
#include "prospect/learn.hpp"

namespace prospect {

struct Table;

/// What two spellings of one label share: "1", "1.0" and "+1" have one key, "Yes" and "yes"
/// another.
std::string label_key(std::string_view label);

/// Whether it is an empty cell, as spreadsheets, R and pandas write one.
bool means_no_label(std::string_view label);

/// The label cells of one file that are not empty.
struct Labels {
  struct Entry {
    Index row;  ///< Of the pool.
    std::string text;
    Index line;  ///< Of the file; 0 if it has no lines.
  };

  std::string file;
  std::vector<Entry> entries;
};

Labels labels_of(const Table& table);

/// Removes the skip labels, and returns their rows.
Rows take_skipped(std::vector<Labels>& all, const std::vector<std::string>& skip_labels);

struct Classes {
  std::string negative = "0";
  std::string positive = "1";
  /// Whether the order was settled by a rule that the user may not have meant.
  bool guessed = false;

  /// From `--classes NEG,POS`. Throws InputError.
  static Classes parse(std::string_view text);

  /// From the labels that there are. Throws InputError if there are more than two.
  static Classes infer(const std::vector<Labels>& all);

  /// Whether the label is the positive class; empty if it is neither class.
  [[nodiscard]] std::optional<bool> classify(std::string_view label) const;

  [[nodiscard]] const std::string& name(bool is_positive) const {
    return is_positive ? positive : negative;
  }

  /// In order of row, then class. Throws InputError at a label that is neither class.
  [[nodiscard]] std::vector<Observation> observations(const std::vector<Labels>& all) const;
};

}  // namespace prospect
