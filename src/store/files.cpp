#include "store/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <memory>
#include <mutex>
#include <thread>

#include "base/limits.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

namespace fs = std::filesystem;

std::string reason() { return std::generic_category().message(errno); }

[[noreturn]] void fail_to_read(const std::string& path) {
  throw InputError(fmt::format("cannot read {}: {}; check the path", printable(path), reason()));
}

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", printable(path.string()), reason()));
}

bool sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0 || errno == EINVAL;  // Not every file system can.
  return close(descriptor) == 0 && synced;
}

bool is_special(const std::string& path) {
  std::error_code ignored;
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
         fs::is_other(path, ignored);
}

/// Through any symbolic links, so that they stay links.
fs::path resolve(const std::string& path) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(path), error);
  return error ? fs::absolute(path) : resolved;
}

fs::path draft_of(const fs::path& target, int number) {
  return target.string() + ".partial" + (number > 1 ? std::to_string(number) : "");
}

/// Creates an empty draft under the first name that no other writer, live or killed, has taken.
fs::path claim_draft(const fs::path& target) {
  for (int number = 1;; ++number) {
    fs::path draft = draft_of(target, number);
    if (File(std::fopen(draft.c_str(), "wxe"))) return draft;
    if (errno != EEXIST) fail_to_write(target);
    if (std::error_code ignored; fs::is_directory(draft, ignored)) {
      errno = EISDIR;
      fail_to_write(draft);
    }
  }
}

/// Removes what killed writers left. Only the holder of a true lock knows that none of them lives.
void remove_drafts(const fs::path& target) {
  for (int number = 1; unlink(draft_of(target, number).c_str()) == 0; ++number) continue;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

FileReader::FileReader(std::string path)
    : path_(std::move(path)), owned_(path_ == "-" ? nullptr : std::fopen(path_.c_str(), "rbe")) {
  if (path_ != "-" && !owned_) fail_to_read(path_);
}

std::string_view FileReader::next() {
  std::FILE* file = owned_ ? owned_.get() : stdin;
  const std::size_t count = std::fread(buffer_.data(), 1, buffer_.size(), file);
  if (std::ferror(file) != 0) fail_to_read(path_);
  return {buffer_.data(), count};
}

std::string read_file(const std::string& path) {
  FileReader file(path);
  std::string contents;
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown) {
    require_memory(static_cast<double>(size), printable(path));
    contents.reserve(size);
  }
  for (std::string_view more; !(more = file.next()).empty();) contents += more;
  return contents;
}

std::string peek_file(const std::string& path, std::size_t count) {
  std::error_code ignored;
  if (path == "-" || is_special(path) || !fs::is_regular_file(path, ignored)) return {};
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string start(count, '\0');
  start.resize(file ? std::fread(start.data(), 1, count, file.get()) : 0);
  return start;
}

std::string read_tail(const std::string& path, std::size_t count) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return {};
  if (std::fseek(file.get(), -static_cast<std::int64_t>(count), SEEK_END) != 0)
    std::rewind(file.get());
  std::string end(count, '\0');
  end.resize(std::fread(end.data(), 1, count, file.get()));
  return end;
}

void check_writable(const std::string& path) {
  if (path.empty()) throw InputError("the name of a file to write is empty; give a path");
  if (is_special(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw InputError(fmt::format("{} is a folder; give the name of a file", printable(path)));
  }
  if (access(resolve(path).parent_path().c_str(), W_OK | X_OK) != 0 ||
      (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0)) {
    throw InputError(fmt::format("cannot write {}: {}; create its folder or choose another path",
                                 printable(path), reason()));
  }
}

bool same_file(const std::string& a, const std::string& b) {
  return !is_special(a) && resolve(a) == resolve(b);
}

std::string previous_of(const std::string& path) { return resolve(path).string() + ".previous"; }

Replacement::Replacement(const std::string& path)
    : target_(resolve(path)), draft_(claim_draft(target_)) {}

Replacement::~Replacement() {
  std::error_code ignored;
  if (!renamed_) fs::remove(draft_, ignored);  // After the rename, the name may be another's.
}

void Replacement::commit(bool keep_previous) {
  std::error_code absent;
  const fs::file_status old = fs::status(target_, absent);
  if (!absent) fs::permissions(draft_, old.permissions(), absent);
  if (!sync(draft_)) fail_to_write(target_);
  if (keep_previous) {
    // Only a spare, so a file system without hard links goes without.
    fs::remove(previous_of(target_), absent);
    if (!fs::is_empty(target_, absent)) fs::create_hard_link(target_, previous_of(target_), absent);
  }
  renamed_ = std::rename(draft_.c_str(), target_.c_str()) == 0;
  if (!renamed_ || !sync(target_.parent_path())) fail_to_write(target_);
}

FileWriter::FileWriter(std::string path) : path_(std::move(path)) {
  if (!is_special(path_)) replacement_.emplace(path_);
  file_.reset(replacement_ ? std::fopen(replacement_->draft().c_str(), "wbe")
                           : std::fopen(path_.c_str(), "abe"));
  if (!file_) fail_to_write(path_);
}

void FileWriter::write(std::string_view piece) {
  if (std::fwrite(piece.data(), 1, piece.size(), file_.get()) != piece.size()) fail_to_write(path_);
}

void FileWriter::commit() {
  if (std::fclose(file_.release()) != 0) fail_to_write(path_);
  if (replacement_) replacement_->commit();
}

void write_file(const std::string& path, std::initializer_list<std::string_view> pieces) {
  FileWriter file(path);
  for (const std::string_view piece : pieces) file.write(piece);
  file.commit();
}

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

  /// Whether the file is fresh, and names a process that is not known to have ended.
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

  /// A failure, as on a full disk, leaves the job unprotected and is no reason to end it.
  void beat() const {
    if (pwrite(descriptor_, record_.data(), record_.size(), 0) > 0) fdatasync(descriptor_);
  }

  int descriptor_;
  std::string record_ = fmt::format("{} {}\n", host_name(), getpid());
  std::jthread thread_;
};

WriteLock::WriteLock(const std::string& path) : lock_path_(resolve(path).string() + ".lock") {
  check_writable(path);
  if (is_special(path)) {
    throw InputError(
        fmt::format("{} is a device or a pipe; give the name of a file", printable(path)));
  }
  // The ranks of a killed launcher live on for about a second.
  for (int tries = 0; tries < 60; ++tries) {
    descriptor_ = open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor_ < 0) fail_to_write(lock_path_);
    const bool locked = flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
    const bool taken = (!locked && errno == EWOULDBLOCK) || Heartbeat::is_alive(lock_path_);
    struct stat status {};
    // A lock on a file that its last holder has since removed excludes nobody.
    if (!taken && fstat(descriptor_, &status) == 0 && status.st_nlink > 0) {
      if (locked) remove_drafts(resolve(path));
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
  const std::string lock_path = resolve(path).string() + ".lock";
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
