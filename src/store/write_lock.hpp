// The lock that keeps two jobs from writing one file.
#pragma once

#include <memory>
#include <string>

namespace prospect {

/// A WriteLock is the right to write `path`. It is held by way of `path`.lock until destruction or
/// the process's end.
///
/// It is a flock() on that file. Some cluster file systems have none, and there the holder instead
/// writes its host and process id into the file every few seconds. That is weaker: two jobs that
/// start at the same moment both go on, and other hosts see a holder's death only after 30 s.
class WriteLock {
 public:
  /// Throws InputError if `path` cannot be written, or if another job holds the lock for 3 s more.
  explicit WriteLock(const std::string& path);
  WriteLock(const WriteLock&) = delete;
  WriteLock& operator=(const WriteLock&) = delete;
  ~WriteLock();

  /// Returns whether some process holds the lock of `path` at this moment.
  static bool is_held(const std::string& path);

 private:
  class Heartbeat;

  std::string lock_path_;
  int descriptor_ = -1;
  std::unique_ptr<Heartbeat> heartbeat_;  ///< It is null where flock() works.
};

}  // namespace prospect
