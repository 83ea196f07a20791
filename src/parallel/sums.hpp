#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "base/basics.hpp"

namespace prospect {

/// Sums in 64-bit fixed point. Integer addition is associative, so a total does not depend on which
/// thread or rank added which term. A sum that leaves (-8, 8), or that gets a NaN, becomes
/// kOverflow and stays so through every merge; the dispatcher then throws.
class Sums {
 public:
  static constexpr double kQuantum = 0x1p-60;
  static constexpr std::int64_t kOverflow = std::numeric_limits<std::int64_t>::min();

  explicit Sums(std::span<std::int64_t> values) : values_(values) {}

  /// Adds `value`, truncated to a multiple of kQuantum, to sum number i.
  void add(Index i, double value) {
    values_[i] = plus(
        values_[i], std::abs(value) < 8 ? static_cast<std::int64_t>(value / kQuantum) : kOverflow);
  }

  /// Adds the sums of another thread or rank.
  void merge(std::span<const std::int64_t> others) {
    for (std::size_t i = 0; i < others.size(); ++i) values_[i] = plus(values_[i], others[i]);
  }

 private:
  static std::int64_t plus(std::int64_t a, std::int64_t b) {
    std::int64_t sum = 0;
    return a == kOverflow || b == kOverflow || __builtin_add_overflow(a, b, &sum) ? kOverflow : sum;
  }

  std::span<std::int64_t> values_;
};

}  // namespace prospect
