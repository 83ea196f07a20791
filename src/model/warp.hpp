#pragma once

#include <cmath>

namespace prospect {

/// The monotone map from a numeric answer y to the latent function's scale:
///
///   z = (h(y) - offset) / unit,    h(y) = asinh((y - centre) / width).
///
/// Far from its centre h is a logarithm, and yet it takes any number. If `width` is 0, h(y) = y.
/// `unit` is negative where the positive answers are the low ones, so they are always high in z.
struct Warp {
  double centre = 0;
  double width = 0;
  double offset = 0;
  double unit = 1;
  /// An answer outside these limits is taken for a sentinel, such as a solver's 1e30, and tells
  /// only its class.
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;

  /// Returns z, or NaN for an answer that tells only its class.
  [[nodiscard]] double operator()(double y) const {
    if (y < lowest || y > highest) return std::nan("");
    return ((width > 0 ? std::asinh((y - centre) / width) : y) - offset) / unit;
  }

  /// Returns the answer y that maps to z.
  [[nodiscard]] double undo(double z) const {
    const double h = offset + unit * z;
    return width > 0 ? centre + width * std::sinh(std::fmin(std::fmax(h, -100), 100)) : h;
  }

  /// Returns log |dz / dy|, by which evidences under different warps can be compared.
  [[nodiscard]] double log_slope(double y) const {
    return -std::log(std::abs(unit) * (width > 0 ? std::hypot(width, y - centre) : 1));
  }
};

}  // namespace prospect
