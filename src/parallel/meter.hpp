// Measures the time, traffic and memory of each rank, for scaling studies.
#pragma once

#include <mutex>

#include "parallel/task_pool.hpp"

namespace prospect {

class Network;

/// What one rank spent on the dispatches of one job. Times are in seconds.
struct Usage {
  double wall = 0;
  double busy = 0;       ///< The time inside tasks, summed over the threads.
  double task_cpu = 0;   ///< The CPU time inside tasks, which leaves out waits for a core.
  double other_cpu = 0;  ///< CPU time on the context, sums and results, without waits or traffic.
  double dispatches = 0;
  double tasks = 0;
  double pairs = 0;  ///< The pairs of a candidate and a target. Only the master counts them.
  double bytes = 0;  ///< The bytes sent. A broadcast counts once.
  double messages = 0;
};

/// What one rank spent on all jobs, and its memory.
struct RankUsage {
  std::vector<std::string> phases;  ///< The jobs' names, in order of first use.
  std::vector<Usage> usage;         ///< One entry for each phase.
  Index threads = 1;
  double peak_bytes = 0;  ///< The peak resident memory. Shared pages count for every rank.
  double pss_bytes = 0;   ///< The resident memory now, with shared pages divided among their users.

  void fields(auto& archive) { archive(phases, usage, threads, peak_bytes, pss_bytes); }
};

/// Returns the time on a monotonic clock.
double wall_seconds();

/// Returns the CPU time that the calling thread has used.
double cpu_seconds();

/// Records one rank's usage, job by job. Until it is switched on, it only runs what it is given.
class Meter {
 public:
  void set_on(bool on) { on_ = on; }
  [[nodiscard]] bool on() const { return on_; }

  /// Runs one dispatch, and records all that happens during it under `phase`.
  void measure(std::string_view phase, Index pairs, const Network* network,
               const std::function<void()>& dispatch);

  /// Runs `work`, and adds its CPU time to `other_cpu`. It must be called within measure().
  void measure_overhead(const std::function<void()>& work);

  /// Returns a task that runs `task` and records its time. It must be run within measure().
  Task metered(Task task);

  /// Returns the CPU time that the calling thread has spent in measure().
  [[nodiscard]] double cpu_inside() const { return cpu_inside_; }

  /// Returns the usage since the last call, and starts afresh. `threads` is only recorded in it.
  RankUsage take(Index threads);

 private:
  bool on_ = false;
  double cpu_inside_ = 0;
  RankUsage all_;
  Usage* present_ = nullptr;  ///< The entry of all_ for the dispatch that is being measured.
  std::mutex mutex_;          ///< Guards the figures that tasks add to *present_.
};

}  // namespace prospect
