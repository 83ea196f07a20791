// Random numbers that repeat exactly. Each use makes a generator of its own from stream_seed().
#pragma once

#include <cstdint>
#include <random>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// Returns the seed of the stream for one purpose at one step of one run. No rank or clock enters,
/// so a draw is the same whoever makes it and whenever.
std::uint64_t stream_seed(std::uint64_t seed, std::string_view purpose, Index run = 0,
                          Index step = 0);

/// A generator whose draws are the same with every standard library, which <random>'s distributions
/// are not.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : engine_(seed) {}

  double uniform();  ///< Returns a number in the open interval (0, 1).
  double normal();
  /// Returns one of 0 to count - 1. `count` must be positive.
  Index below(Index count);

  /// Returns `count` distinct numbers below `population`, in random order. `count` must not exceed
  /// `population`. It takes O(count).
  Rows sample(Index population, Index count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace prospect
