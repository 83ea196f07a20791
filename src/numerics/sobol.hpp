#pragma once

#include "base/random.hpp"

namespace prospect {

/// A Sobol sequence with a random digital shift. Its points fill the unit cube more evenly than
/// random ones.
class Sobol {
 public:
  Sobol(Index dimensions, std::uint64_t seed);
  Sobol(const Sobol&) = delete;
  Sobol& operator=(const Sobol&) = delete;
  ~Sobol();

  /// Moves to the next point. It must be called before the first point is read, too.
  void advance();

  /// Returns the point's next coordinate, in (0, 1). Coordinates beyond `dimensions`, or beyond the
  /// first 256, are plain random numbers.
  double uniform();

 private:
  struct Engine;

  std::unique_ptr<Engine> engine_;
  Rng rng_;
  std::vector<std::uint32_t> shifts_;
  std::vector<std::uint32_t> point_;
  std::size_t used_ = 0;
};

}  // namespace prospect
