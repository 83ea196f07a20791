// Where the ranks' time, traffic and memory go, for scaling studies.
#pragma once

#include <mutex>

#include "parallel/task_pool.hpp"

namespace prospect {

class Network;

/// What one rank spent on the dispatches of one job. Times are in seconds.
struct Usage {
  double wall = 0;
  double busy = 0;       ///< Inside tasks, summed over the threads.
  double task_cpu = 0;   ///< The CPU time of that, which does not count a wait for a core.
  double other_cpu = 0;  ///< On the context, the sums and the results; not on waiting or traffic.
  double dispatches = 0;
  double tasks = 0;
  double pairs = 0;  ///< Of candidates and targets; counted on the master.
  double bytes = 0;  ///< Sent. A broadcast counts once.
  double messages = 0;
};

struct RankUsage {
  std::vector<std::string> phases;  ///< The jobs' names, in order of first use.
  std::vector<Usage> usage;         ///< For each.
  Index threads = 1;
  double peak_bytes = 0;  ///< Resident. Pages that ranks have in common count for each.
  double pss_bytes = 0;   ///< Resident now, with common pages divided among their users.

  void fields(auto& archive) { archive(phases, usage, threads, peak_bytes, pss_bytes); }
};

double wall_seconds();

/// Of the calling thread.
double cpu_seconds();

/// Does nothing until it is switched on.
class Meter {
 public:
  void set_on(bool on) { on_ = on; }
  [[nodiscard]] bool on() const { return on_; }

  /// Runs one dispatch, and books all that happens during it to `phase`.
  void measure(std::string_view phase, Index pairs, const Network* network,
               const std::function<void()>& dispatch);

  /// Within measure(): runs `work` and books its CPU time as other than a task's.
  void aside(const std::function<void()>& work);

  /// Within measure(): the task, booking itself.
  Task metered(Task task);

  /// The CPU time that the calling thread has spent in measure().
  [[nodiscard]] double cpu_inside() const { return cpu_inside_; }

  /// All since the last call.
  RankUsage take(Index threads);

 private:
  bool on_ = false;
  double cpu_inside_ = 0;
  RankUsage all_;
  Usage* present_ = nullptr;
  std::mutex mutex_;
};

}  // namespace prospect
