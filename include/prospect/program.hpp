// Entry points for a program that runs under mpirun or srun. They are in prospect::program.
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

/// Runs `master` on the first rank, with a Runtime whose Learners work on all ranks. Without a
/// launcher it runs on this process's threads. Call it once, from main(), on every rank. An
/// exception is printed, and the exit code that run_program() would give is returned.
int run_on_ranks(const std::function<void(const Runtime&)>& master);

}  // namespace prospect
