// The limits on the size of a problem, which are checked before anything of that size is allocated.
// docs/formats.md lists them for users.
#pragma once

#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// The most of something that prospect accepts, with the words for the error message.
struct Limit {
  Index most;
  std::string_view noun;
  std::string_view remedy;

  /// Throws InputError, starting with `place`, if `count` is past the limit.
  void check(double count, std::string_view place) const;
  void check(std::integral auto count, std::string_view place) const {
    check(static_cast<double>(count), place);
  }
};

constexpr Limit kRowLimit{100'000'000, "rows", "take a sample of them"};
constexpr Limit kFeatureLimit{100'000, "features", "leave some out, or project them"};
constexpr Limit kValueLimit{4'000'000'000, "values", "take fewer rows or features"};
constexpr Limit kLabelLimit{20'000, "labels", "fitting is cubic in them, so keep a sample"};
constexpr Limit kClassLimit{100, "classes",
                            "if the labels are measurements, turn them into classes first"};
constexpr Limit kCategoryLimit{1000, "categories",
                               "group the rare ones, or leave the column out with --ignore"};
constexpr Limit kCellLimit{1'000'000, "bytes in a cell", "shorten it, or close its quote"};
constexpr Limit kUnpackedLimit{Index{4} << 30U, "bytes once unpacked",
                               "unpack it yourself, or store it as HDF5"};

/// Throws InputError if this process cannot have that many more bytes, by the machine's free
/// memory, its control group and its own limit. `what` starts the message.
void require_memory(double bytes, std::string_view what);

/// Throws InputError if a table of doubles of this size is past a limit or would not fit in memory.
/// `table` names it in the message.
void require_room(double rows, double features, std::string_view table);

}  // namespace prospect
