#include "store/write_lock.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <thread>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "store/paths.hpp"

namespace prospect {
namespace {

namespace fs = std::filesystem;

std::string lock_path_of(const std::string& path) { return resolve_links(path).string() + ".lock"; }

/// Removes the drafts that killed writers left. Only the holder of a flock() may call this, as only
/// it knows that no other writer is alive.
void remove_drafts(const fs::path& target) {
  for (int number = 1; unlink(draft_of(target, number).c_str()) == 0; ++number) continue;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

/// Keeps "HOST PID" fresh in a lock file, from a thread of its own, until it is destroyed.
class WriteLock::Heartbeat {
 public:
  explicit Heartbeat(int descriptor) : descriptor_(descriptor) {
    beat();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any timer;
      while (!timer.wait_for(lock, stop, kPeriod, [&] { return stop.stop_requested(); })) beat();
    });
  }

  /// Returns whether the lock file was written within kExpiry, and names a process that is not
  /// known to have ended.
  static bool is_alive(const std::string& lock_path) {
    std::string host;
    pid_t process = 0;
    if (!(std::ifstream(lock_path) >> host >> process)) return false;
    std::error_code gone;
    const fs::file_time_type written = fs::last_write_time(lock_path, gone);
    if (gone || std::chrono::abs(fs::file_time_type::clock::now() - written) > kExpiry)
      return false;
    return host != host_name() || kill(process, 0) == 0 || errno == EPERM;
  }

 private:
  static constexpr std::chrono::seconds kPeriod{5};
  static constexpr std::chrono::seconds kExpiry{30};

  /// Rewrites the record. A failure, as on a full disk, leaves the job unprotected and is no reason
  /// to end it.
  void beat() const {
    if (pwrite(descriptor_, record_.data(), record_.size(), 0) > 0) fdatasync(descriptor_);
  }

  int descriptor_;
  std::string record_ = fmt::format("{} {}\n", host_name(), getpid());
  std::jthread thread_;
};

WriteLock::WriteLock(const std::string& path) : lock_path_(lock_path_of(path)) {
  check_writable(path);
  if (is_special_file(path)) {
    throw InputError(
        fmt::format("{} is a device or a pipe; give the name of a file", printable(path)));
  }
  // This tries for 3 s, because the ranks of a killed launcher live on for about a second.
  for (int tries = 0; tries < 60; ++tries) {
    descriptor_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_to_write(lock_path_);
    const bool locked = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
    const bool taken = (!locked && errno == EWOULDBLOCK) || Heartbeat::is_alive(lock_path_);
    struct stat status {};
    // A lock on a file that its last holder has since removed excludes nobody.
    if (!taken && fstat(descriptor_, &status) == 0 && status.st_nlink > 0) {
      if (locked) remove_drafts(resolve_links(path));
      if (!locked) heartbeat_ = std::make_unique<Heartbeat>(descriptor_);
      return;
    }
    close(descriptor_);
    throw_if_stopped();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  throw InputError(fmt::format(
      "another job is writing {}; wait for it to end, or choose another file", printable(path)));
}

bool WriteLock::is_held(const std::string& path) {
  const std::string lock_path = lock_path_of(path);
  const File file(std::fopen(lock_path.c_str(), "rbe"));
  if (!file) return false;
  // The holder's node may lack flock() although this one has it.
  return (flock(fileno(file.get()), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
         Heartbeat::is_alive(lock_path);
}

WriteLock::~WriteLock() {
  heartbeat_.reset();
  unlink(lock_path_.c_str());
  close(descriptor_);
}

}  // namespace prospect
