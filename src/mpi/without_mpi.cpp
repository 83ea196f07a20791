// This file takes the place of mpi_network.cpp if PROSPECT_MPI is off.
#include "mpi/join.hpp"
#include "mpi/launch.hpp"
#include "prospect/error.hpp"

namespace prospect {

std::unique_ptr<Network> join_ranks() {
  if (detect_launch().tasks == 1) return nullptr;
  throw InputError(
      "this prospect was built without MPI, so every task would do the whole job; start one task "
      "and give it --threads, or build with -DPROSPECT_MPI=ON");
}

}  // namespace prospect
