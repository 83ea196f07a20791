// Whether mpirun or srun started this process as one of several tasks. Nothing here needs MPI.
#pragma once

namespace prospect {

/// What the launcher's environment variables say about this process.
struct Launch {
  /// The number of tasks that were started together, or 0 if the launcher does not say. With 1 the
  /// process is alone, and MPI need not start.
  int tasks = 1;

  /// Whether the launcher offers PMI or PMIx, through which MPI finds the other tasks.
  bool has_pmi = false;
};

/// Reads the environment. A wrapper script or `time` may stand between the launcher and this
/// process. The shell of `srun --pty bash` has the same variables, and so does a batch script that
/// was submitted from it. No other task runs their commands, so those count as alone.
Launch detect_launch();

/// Throws InputError if the launcher started several tasks and yet this one reaches only itself
/// (`ranks` is 1). Each task would act as the master, and buy the same labels.
void require_connected(const Launch& launch, int ranks);

}  // namespace prospect
