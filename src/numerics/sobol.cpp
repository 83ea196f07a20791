#include "numerics/sobol.hpp"

#include <boost/random/sobol.hpp>

namespace prospect {

struct Sobol::Engine : boost::random::sobol_engine<std::uint32_t, 32> {
  using sobol_engine::sobol_engine;
};

Sobol::Sobol(Index dimensions, std::uint64_t seed) : rng_(seed) {
  constexpr Index kMostDimensions = 256;  // Later ones are no more even than random numbers.
  shifts_.resize(std::clamp<Index>(dimensions, 1, kMostDimensions));
  for (std::uint32_t& shift : shifts_)
    shift = static_cast<std::uint32_t>(rng_.below(Index{1} << 32U));
  engine_ = std::make_unique<Engine>(shifts_.size());
}

Sobol::~Sobol() = default;

void Sobol::advance() {
  used_ = 0;
  if (point_.empty()) return point_.resize(shifts_.size());  // Boost leaves out the origin.
  engine_->generate(point_.begin(), point_.end());
}

double Sobol::uniform() {
  if (used_ == point_.size()) return rng_.uniform();
  const std::uint32_t bits = point_[used_] ^ shifts_[used_];
  ++used_;
  return (bits + 0.5) * 0x1p-32;
}

}  // namespace prospect
