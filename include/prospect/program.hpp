#pragma once

namespace prospect {

/// The whole `prospect` command line, for a program of your own that has registered further
/// strategies. Call it once, from main(), on every rank. Returns the exit code.
int run_program(int argc, const char* const* argv);

}  // namespace prospect
