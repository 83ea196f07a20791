// Entry points for a program that runs under mpirun or srun. To use them, link the CMake target
// prospect::program.
//
//   int main(int argc, char** argv) {
//     prospect::register_strategy(my_strategy);
//     return prospect::run_program(argc, argv);
//   }
#pragma once

#include <functional>

#include "prospect/runtime.hpp"

namespace prospect {

/// Runs the whole `prospect` command line, with any strategies and density models that have been
/// registered. Call it once, from main(), on every rank. Returns the exit code.
int run_program(int argc, const char* const* argv);

/// Calls `master` on the first rank, with a Runtime whose Learners work on all ranks. Without an
/// MPI launcher, they work on this process's threads. Call it once, from main(), on every rank.
/// Returns the exit code. If `master` throws, the error is printed and the code is the one that
/// run_program() would give.
int run_on_ranks(const std::function<void(const Runtime&)>& master);

}  // namespace prospect
