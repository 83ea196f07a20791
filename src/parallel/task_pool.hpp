// The threads of one rank, working through the tasks that the rank has been given.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <span>

#include "parallel/archive.hpp"
#include "parallel/failure.hpp"

namespace prospect {

/// A job with its type erased: runs one task, which may return bytes and may add to the sums.
using Task = std::function<Bytes(Index task, std::span<std::int64_t> sums)>;

struct TaskRange {
  Index first = 0;
  Index count = 0;
};

/// What a rank's tasks have produced since its last report.
struct Report {
  struct Result {
    Index task = 0;
    Bytes bytes;
    void fields(auto& archive) { archive(task, bytes); }
  };

  Index finished = 0;  ///< The number of tasks that ran, failed or were skipped after a failure.
  std::vector<Result> results;
  std::optional<Failure> failure;

  void fields(auto& archive) { archive(finished, results, failure); }
};

/// One rank's queue of tasks for one job, with their results, sums and first failure.
class TaskPool {
 public:
  TaskPool(Task task, Index sum_count) : task_(std::move(task)), sums_(sum_count) {}
  /// Makes a pool that could not start its job, and so skips every task.
  TaskPool(Failure failure, Index sum_count) : sums_(sum_count), failure_(std::move(failure)) {}

  /// Runs tasks on `threads` threads until `poll` returns false. The calling thread is one of
  /// them: it calls `poll` between its tasks, saying whether the queue is empty.
  void work(int threads, const std::function<bool(bool idle)>& poll);

  /// Returns the sums over this rank's threads. They are complete once work() has returned.
  std::vector<std::int64_t>& sums() { return sums_; }

  void add(TaskRange range);

  /// Takes up to `most` consecutive tasks off the queue, for another rank to run. It takes none
  /// that would be skipped after a failure.
  TaskRange remove(Index most);

  [[nodiscard]] Index queued() const;

  /// Records a failure of this rank or another. Later tasks are skipped, but earlier ones still
  /// run, so the failure that is finally reported is the first by number, at any rank count.
  void fail(const Failure& failure);

  /// Returns the results since the last report. A failure is repeated in every later report.
  Report take_report();

  /// Returns whether the calling thread is inside a task.
  static bool in_task();

 private:
  /// Takes up to `most` consecutive tasks off the queue. The caller must hold the mutex.
  TaskRange pop(Index most);

  /// Runs or skips the next task, and returns false if there is none. With `wait`, it blocks until
  /// there is one or the pool is closed.
  bool run_next(std::span<std::int64_t> sums, bool wait);

  Task task_;
  std::vector<std::int64_t> sums_;

  mutable std::mutex mutex_;  ///< Guards the members below, and sums_ during work().
  std::condition_variable changed_;
  std::deque<TaskRange> queue_;
  Index queued_ = 0;
  Index finished_ = 0;
  std::vector<Report::Result> results_;
  std::optional<Failure> failure_;
  bool closed_ = false;  ///< Set when the thread that called work() is done; the others then stop.
};

}  // namespace prospect
