#include "base/random.hpp"

#include <array>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <unordered_map>

namespace prospect {

std::uint64_t stream_seed(std::uint64_t seed, std::string_view purpose, Index run, Index step) {
  std::vector<std::uint32_t> words(purpose.begin(), purpose.end());
  for (const auto part : {seed, std::uint64_t(run), std::uint64_t(step)}) {
    words.push_back(static_cast<std::uint32_t>(part));
    words.push_back(static_cast<std::uint32_t>(part >> 32U));
  }
  std::array<std::uint32_t, 2> mixed{};
  std::seed_seq(words.begin(), words.end()).generate(mixed.begin(), mixed.end());
  return std::uint64_t{mixed[0]} << 32U | mixed[1];
}

double Rng::uniform() { return (static_cast<double>(engine_() >> 12U) + 0.5) * 0x1p-52; }

double Rng::normal() { return boost::random::normal_distribution<double>()(engine_); }

Index Rng::below(Index count) {
  return boost::random::uniform_int_distribution<Index>(0, count - 1)(engine_);
}

Rows Rng::sample(Index population, Index count) {
  // Fisher-Yates on a virtual array 0, 1, 2, ... of which only the moved entries are stored.
  std::unordered_map<Index, Index> moved;
  const auto at = [&](Index i) { return moved.contains(i) ? moved[i] : i; };
  Rows drawn(count);
  for (Index i = 0; i < count; ++i) {
    const Index j = i + below(population - i);
    drawn[i] = at(j);
    moved[j] = at(i);
  }
  return drawn;
}

}  // namespace prospect
