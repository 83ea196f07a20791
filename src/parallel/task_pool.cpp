#include "parallel/task_pool.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "base/stop.hpp"
#include "parallel/sums.hpp"
#include "parallel/threads.hpp"

namespace prospect {
namespace {

thread_local int task_depth = 0;

}  // namespace

bool TaskPool::in_task() { return task_depth > 0; }

void TaskPool::work(int threads, const std::function<bool(bool)>& poll) {
  std::exception_ptr error;
  StopScope::Level* const level = StopScope::current();
  run_on_threads(threads, [&](bool is_caller) {
    const StopScope scope(level);
    std::vector<std::int64_t> sums;
    std::exception_ptr thrown;
    try {
      sums.resize(sums_.size());
      if (is_caller) {
        while (poll(queued() == 0)) run_next(sums, false);
      } else {
        while (run_next(sums, true)) continue;
      }
    } catch (...) {
      thrown = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    Sums(sums_).merge(sums);
    if (thrown) error = thrown;
    closed_ = closed_ || is_caller;
    changed_.notify_all();
  });
  if (error) std::rethrow_exception(error);
}

bool TaskPool::run_next(std::span<std::int64_t> sums, bool wait) {
  std::unique_lock lock(mutex_);
  if (wait) changed_.wait(lock, [&] { return queued_ > 0 || closed_; });
  if (queued_ == 0 || closed_) return false;
  const Index task = pop(1).first;
  if (failure_ && failure_->task < task) {
    ++finished_;
    return true;
  }
  lock.unlock();

  Bytes bytes;
  ++task_depth;
  try {
    throw_if_stopped();
    bytes = task_(task, sums);
  } catch (...) {
    fail(Failure::current(task));
  }
  --task_depth;

  lock.lock();
  ++finished_;
  if (!bytes.empty()) results_.push_back({task, std::move(bytes)});
  return true;
}

void TaskPool::add(TaskRange range) {
  const std::lock_guard lock(mutex_);
  if (range.count > 0) queue_.push_back(range);
  queued_ += range.count;
  changed_.notify_all();
}

TaskRange TaskPool::pop(Index most) {
  if (queue_.empty()) return {};
  TaskRange& front = queue_.front();
  const TaskRange taken{front.first, std::min(most, front.count)};
  front.first += taken.count;
  front.count -= taken.count;
  queued_ -= taken.count;
  if (front.count == 0) queue_.pop_front();
  return taken;
}

TaskRange TaskPool::remove(Index most) {
  const std::lock_guard lock(mutex_);
  if (failure_ && !queue_.empty() && failure_->task < queue_.front().first) return {};
  return pop(most);
}

Index TaskPool::queued() const {
  const std::lock_guard lock(mutex_);
  return queued_;
}

void TaskPool::fail(const Failure& failure) {
  const std::lock_guard lock(mutex_);
  if (!failure_ || failure.task < failure_->task) failure_ = failure;
}

Report TaskPool::take_report() {
  const std::lock_guard lock(mutex_);
  return {std::exchange(finished_, 0), std::exchange(results_, {}), failure_};
}

}  // namespace prospect
