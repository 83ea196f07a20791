// The box within which a query may be any point.
#pragma once

#include <array>

#include "table/table.hpp"

namespace prospect {

class Document;

struct Bounds {
  enum class Scale { kLinear, kLog, kInteger };
  static constexpr std::array<std::string_view, 3> kScaleNames = {"linear", "log", "integer"};

  std::vector<std::string> names;
  Matrix corners;  ///< Two lines: lo and hi.
  std::vector<Scale> scales;

  /// Reads the columns name, lo, hi and, if wanted, scale, and passes others over. Throws
  /// InputError.
  static Bounds read(const std::string& path, const Reading& reading = {});

  /// As the group /bounds.
  void store(Document& document) const;
  static Bounds load(const Document& document);

  [[nodiscard]] Index size() const { return std::ssize(names); }

  /// Of a table of these parameters. Throws InputError at a value that has no logarithm, and notes
  /// rows outside the box.
  void check(const Table& table, const Notes& notes) const;

  /// The parameters on a log scale.
  [[nodiscard]] Rows logged() const;

  /// The point at these shares of each side, on its own scale.
  [[nodiscard]] Vector at(const Vector& shares) const;

  /// Sobol's points.
  [[nodiscard]] Matrix sample(Index count, std::uint64_t seed) const;

  /// The nearest points that may be asked for.
  [[nodiscard]] Matrix confine(Matrix points) const;
};

}  // namespace prospect
