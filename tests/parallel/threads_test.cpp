#include "parallel/threads.hpp"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <latch>

namespace prospect::test {
namespace {

/// The number of calls of a body that returns only once `threads` threads are inside it.
int calls_that_meet(int threads) {
  std::latch all_inside(threads);
  std::atomic<int> calls = 0;
  run_on_threads(threads, [&](bool) {
    all_inside.arrive_and_wait();
    ++calls;
  });
  return calls;
}

TEST(Threads, AsManyAsAskedForRunAtOnceAndAllHaveReturned) {
  for (const int threads : {1, 4, 2, 7, 7}) EXPECT_EQ(calls_that_meet(threads), threads);
}

TEST(Threads, ACallFromWithinTheBodyGetsThreadsOfItsOwn) {
  int inner = 0;
  run_on_threads(3, [&](bool is_caller) {
    if (is_caller) inner = calls_that_meet(3);
  });
  EXPECT_EQ(inner, 3);
}

TEST(Threads, AForkedChildGetsThreadsOfItsOwn) {
#ifdef __SANITIZE_THREAD__
  GTEST_SKIP() << "ThreadSanitizer allows no new threads after a fork";
#endif
  calls_that_meet(3);
  const pid_t child = fork();
  if (child == 0) _exit(calls_that_meet(3));
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(WEXITSTATUS(status), 3);
}

}  // namespace
}  // namespace prospect::test
