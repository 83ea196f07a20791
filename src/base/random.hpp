#pragma once

#include <cstdint>
#include <random>
#include <string_view>

#include "base/basics.hpp"

namespace prospect {

/// The seed of the stream for one purpose at one step of one run. No rank or clock enters, so a
/// draw is the same whoever makes it and whenever.
std::uint64_t stream_seed(std::uint64_t seed, std::string_view purpose, Index run = 0,
                          Index step = 0);

/// Draws that are the same with every standard library, which <random>'s distributions are not.
class Rng {
 public:
  explicit Rng(std::uint64_t seed) : engine_(seed) {}

  double uniform();  ///< On (0, 1).
  double normal();
  Index below(Index count);

  /// `count` distinct numbers below `population`, in random order. O(count).
  Rows sample(Index population, Index count);

 private:
  std::mt19937_64 engine_;
};

}  // namespace prospect
