// The particle posterior's update, by tempered sequential Monte Carlo.
#pragma once

#include "density/cloud.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect::density {

/// Takes the last of the records into a cloud of particles, which has taken in the others.
/// `log_evidence` is that of the others. Returns the new log evidence.
///
/// The likelihood comes in as powers small enough to leave a quarter of the effective sample. Each
/// time that falls under half of the particles, they are resampled and moved by random-walk
/// Metropolis sweeps on prior x likelihoods. A sweep takes O(particles x records).
double temper(const Setup& setup, const std::vector<Record>& records, double log_evidence,
              std::uint64_t seed, Cloud& cloud, Dispatcher& dispatcher);

}  // namespace prospect::density
