// Two writers of one file, also on file systems that have no flock().
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "store/files.hpp"
#include "store/write_lock.hpp"
#include "support/files.hpp"

namespace prospect::test {
namespace {

/// Runs `action` on a thread whose every flock() fails with `error`, as on such a file system.
void without_flock(unsigned error, const std::function<void()>& action) {
  std::thread([&] {
    std::array<sock_filter, 4> filter = {{{BPF_LD | BPF_W | BPF_ABS, 0, 0, 0},
                                          {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, SYS_flock},
                                          {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | error},
                                          {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}}};
    const sock_fprog program{filter.size(), filter.data()};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
    action();
  }).join();
}

/// Takes the lock in a child process that exits without releasing it.
void die_holding_lock(const std::string& path) {
  const pid_t child = fork();
  if (child == 0) {
    const WriteLock lock(path);
    _exit(0);
  }
  waitpid(child, nullptr, 0);
}

TEST(Locks, ALockExcludesASecondWriterUntilReleased) {
  Scratch scratch;
  const auto take = [&] { const WriteLock lock(scratch.path("f")); };
  {
    const WriteLock held(scratch.path("f"));
    EXPECT_THAT(refusal(take), says({"another job"}));
  }
  EXPECT_NO_THROW(take());
}

TEST(Locks, WithoutFlockALiveHolderIsSeenAndADeadOneIsNot) {
  for (const unsigned error : {ENOSYS, ENOLCK}) {
    without_flock(error, [] {
      const Scratch scratch;
      const std::string path = scratch.path("f");
      die_holding_lock(path);
      ASSERT_TRUE(std::filesystem::exists(path + ".lock"));
      EXPECT_FALSE(WriteLock::is_held(path));
      const WriteLock lock(path);
      EXPECT_TRUE(WriteLock::is_held(path));
    });
  }
}

TEST(Locks, WithoutFlockAHolderOnAnotherHostCountsUntilItFallsSilent) {
  without_flock(ENOSYS, [] {
    Scratch scratch;
    const std::string lock = scratch.write("f.lock", "another-host 1\n");
    const auto take = [&] { const WriteLock second(scratch.path("f")); };
    EXPECT_TRUE(WriteLock::is_held(scratch.path("f")));
    EXPECT_THAT(refusal(take), says({"another job"}));
    std::filesystem::last_write_time(
        lock, std::filesystem::last_write_time(lock) - std::chrono::minutes(1));
    EXPECT_FALSE(WriteLock::is_held(scratch.path("f")));
    EXPECT_NO_THROW(take());
  });
}

TEST(Locks, TwoWritersNeverShareADraft) {
  Scratch scratch;
  const std::string path = scratch.path("f");
  auto first = std::make_unique<Replacement>(path);
  Replacement second(path);
  scratch.write(first->draft().filename(), "first");
  scratch.write(second.draft().filename(), "second");
  first->commit();
  EXPECT_EQ(read_file(path), "first");

  Replacement third(path);  // It takes the name that the first has given up.
  scratch.write(third.draft().filename(), "third");
  first.reset();
  second.commit();
  EXPECT_EQ(read_file(path), "second");
  third.commit();
  EXPECT_EQ(read_file(path), "third");
}

TEST(Locks, TheNextHolderRemovesTheDraftsOfKilledWriters) {
  Scratch scratch;
  const std::array drafts = {scratch.write("f.partial", "ha"), scratch.write("f.partial2", "lf")};
  const WriteLock lock(scratch.path("f"));
  for (const std::string& draft : drafts) EXPECT_FALSE(std::filesystem::exists(draft));
}

}  // namespace
}  // namespace prospect::test
