#include "parallel/threads.hpp"

#include <unistd.h>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace prospect {
namespace {

/// The helper threads of one calling thread. They sleep between calls of run().
class ThreadPool {
 public:
  ThreadPool() = default;
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  ~ThreadPool() {
    std::unique_lock lock(mutex_);
    closed_ = true;
    lock.unlock();
    posted_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] pid_t process() const { return process_; }

  void run(int others, const std::function<void(bool)>& body) {
    grow(others);
    std::unique_lock lock(mutex_);
    body_ = &body;
    unclaimed_ = others;
    lock.unlock();
    posted_.notify_all();

    body(true);

    lock.lock();
    unclaimed_ = 0;
    returned_.wait(lock, [&] { return running_ == 0; });
  }

 private:
  void grow(int size) {
    try {
      while (std::ssize(threads_) < size) threads_.emplace_back([this] { serve(); });
    } catch (const std::system_error&) {
      return;  // Login nodes limit a user's threads. The result is the same with fewer.
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      posted_.wait(lock, [&] { return unclaimed_ > 0 || closed_; });
      if (closed_) return;
      --unclaimed_;
      ++running_;
      lock.unlock();
      (*body_)(false);
      lock.lock();
      if (--running_ == 0) returned_.notify_one();
    }
  }

  pid_t process_ = getpid();
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable returned_;
  const std::function<void(bool)>* body_ = nullptr;
  int unclaimed_ = 0;  ///< Calls of the body that no thread has begun.
  int running_ = 0;
  bool closed_ = false;
};

/// A forked child has a copy of the pool but none of its threads, so it must not wait for them.
struct DeleteUnlessForked {
  void operator()(ThreadPool* pool) const {
    if (pool->process() == getpid()) delete pool;
  }
};

}  // namespace

void run_on_threads(int threads, const std::function<void(bool)>& body) {
  if (threads <= 1) return body(true);
  // The pool is taken out while it works, so a call from within `body` makes one of its own.
  thread_local std::unique_ptr<ThreadPool, DeleteUnlessForked> idle;
  auto pool = std::move(idle);
  if (!pool || pool->process() != getpid()) pool.reset(new ThreadPool);
  pool->run(threads - 1, body);
  idle = std::move(pool);
}

}  // namespace prospect
