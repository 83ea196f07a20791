// The one entry point of the MPI layer. Everything else sees the ranks only as a Network.
#pragma once

#include <memory>

#include "parallel/network.hpp"

namespace prospect {

/// Starts MPI if a launcher started this process as one of several, and ends it with the returned
/// network. Returns null if the process is alone. Throws InputError under a launcher that MPI
/// cannot talk to, and under any launcher if prospect was built without MPI: see launch.hpp.
std::unique_ptr<Network> join_ranks();

}  // namespace prospect
