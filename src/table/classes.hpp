// Which class each of the user's label texts stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/labels.hpp"
#include "table/keys.hpp"

namespace prospect {

struct Table;

/// The label cells of one file that are not empty.
struct LabelCells {
  struct Entry {
    Index row;  ///< The row of the pool that is labelled.
    std::string text;
    Index line;  ///< The line in the file, or 0 if the file is an array.
  };

  std::string file;
  std::vector<Entry> entries;
};

/// Returns "file:line", or "file, row N" for an array.
std::string place_of(const std::string& file, const LabelCells::Entry& entry);

/// Returns the labels that the table itself holds.
LabelCells labels_of(const Table& table);

/// Removes the labels that are one of `marks`, and returns their rows.
Rows take_marked(std::vector<LabelCells>& all, const std::vector<std::string>& marks,
                 bool match_case);

/// The names of the classes. A class's number is its position in `names`.
struct Classes {
  std::vector<std::string> names = {"0", "1"};  ///< With two, the first is the negative class.
  /// Whether the order of two classes was settled by a rule that the user may not have meant.
  bool guessed = false;
  bool presumed = false;    ///< Whether a name was made up, because the labels lack a class.
  bool match_case = false;  ///< Whether --match-case was given. See matches_case().

  /// Takes the names of --classes. Throws InputError unless there are two or more different ones.
  static Classes named(std::vector<std::string> names);

  /// Takes the classes from the labels. A note lists them if there are more than two, and a warning
  /// names any that looks misspelt. A label such as NA is no class, unless it is among the
  /// `declared` ones.
  static Classes infer(const std::vector<LabelCells>& all, const Notes& notes,
                       bool match_case = false, const std::vector<std::string>& declared = {});

  /// Returns whether letter case tells labels apart. It does on request, or if two of the names
  /// differ only in case.
  [[nodiscard]] bool matches_case() const { return match_case || !case_variants(names).empty(); }

  /// Returns the text that all spellings of this label have in common.
  [[nodiscard]] std::string key(std::string_view label) const {
    return key_function(matches_case())(label);
  }

  /// Notes the labels that are no class, and those that differ only in case and are merged.
  void note_spellings(const std::vector<LabelCells>& all, const Notes& notes) const;

  [[nodiscard]] Index size() const { return std::ssize(names); }

  /// Returns the number of the label's class, or nothing if the label is no class.
  [[nodiscard]] std::optional<Index> classify(std::string_view label) const;

  /// Returns "neither 'a' nor 'b'" or "none of 'a', 'b' and 'c'", for a message.
  [[nodiscard]] std::string none_of_them() const;

  /// Returns the labels in order of row, then class. Throws InputError at a text that is neither a
  /// class nor a mark for a missing cell.
  [[nodiscard]] std::vector<Label> labels(const std::vector<LabelCells>& all) const;
};

}  // namespace prospect
