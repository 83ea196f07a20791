#include "run/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "base/backoff.hpp"
#include "base/stop.hpp"
#include "run/launch_variables.hpp"

namespace prospect {
namespace {

[[noreturn]] void fail(int error) {
  throw std::system_error(error, std::generic_category(), "cannot run a command");
}

/// A MemoryFile serves as a standard stream of a child. Unlike a pipe it never fills, so neither
/// side can block the other.
class MemoryFile {
 public:
  MemoryFile() : descriptor_(memfd_create("prospect", MFD_CLOEXEC)) {
    if (descriptor_ < 0) fail(errno);
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  [[nodiscard]] int descriptor() const { return descriptor_; }

  void fill(std::string_view text) const {
    for (std::size_t done = 0; done < text.size();) {
      const ssize_t count =
          pwrite(descriptor_, &text[done], text.size() - done, static_cast<off_t>(done));
      if (count < 0) fail(errno);
      done += count;
    }
  }

  [[nodiscard]] std::string contents() const {
    std::string text;
    std::array<char, 65536> buffer{};
    while (const ssize_t count =
               pread(descriptor_, buffer.data(), buffer.size(), std::ssize(text))) {
      if (count < 0) fail(errno);
      text.append(buffer.data(), count);
    }
    return text;
  }

 private:
  int descriptor_;
};

/// A WatchedCommand runs in a process group of its own. If this object is destroyed or this process
/// dies before the command ends, the group gets TERM, and half a second later KILL. A watchdog
/// shell sends both once the pipe that it reads is closed, because a killed process could not.
class WatchedCommand {
 public:
  WatchedCommand(const std::string& command, std::vector<std::string> variables,
                 const std::array<int, 3>& streams) {
    if (pipe2(pipe_.data(), O_CLOEXEC) != 0) fail(errno);
    try {
      watchdog_ = spawn({"/bin/sh", "-c", kWatchdog}, {}, {pipe_[0], streams[2], streams[2]},
                        Detachment::kGroup);
      command_ = spawn({"/bin/sh", "-c", kAnnounce, command}, std::move(variables),
                       {streams[0], streams[1], streams[2], pipe_[1]}, Detachment::kGroup);
    } catch (...) {
      release();
      throw;
    }
  }
  WatchedCommand(const WatchedCommand&) = delete;
  WatchedCommand& operator=(const WatchedCommand&) = delete;
  ~WatchedCommand() { release(); }

  /// Returns the exit code, or throws Cancelled.
  int wait() {
    int status = 0;
    for (Backoff backoff; command_ != 0; backoff.pause()) {
      const pid_t ended = waitpid(command_, &status, WNOHANG);
      if (ended < 0) fail(errno);
      if (ended > 0) command_ = 0;
      throw_if_stopped();  // A command that got the same signal may have printed half an answer.
    }
    kill(watchdog_, SIGKILL);
    return exit_code(status);
  }

 private:
  static constexpr const char* kWatchdog =
      "trap '' HUP INT TERM USR1; read -r group || exit; read -r _; "
      "kill -TERM -$group && sleep 0.5; kill -KILL -$group";
  /// The watchdog starts first, and the command tells it its own id, so it never runs unwatched.
  static constexpr const char* kAnnounce = R"(echo $$ >&3; exec /bin/sh -c "$0" 3>&-)";

  static void reap(pid_t process) {
    while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  void release() {
    for (const int end : pipe_) close(end);
    if (watchdog_ != 0) reap(watchdog_);
    if (command_ == 0) return;
    kill(-command_, SIGKILL);  // The watchdog may have failed to start, or been killed.
    reap(command_);
  }

  std::array<int, 2> pipe_{};
  pid_t command_ = 0;
  pid_t watchdog_ = 0;
};

/// Returns the null-terminated list that posix_spawn() takes. It points into `texts`.
std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables,
            const std::vector<int>& streams, Detachment detachment) {
  const std::vector<std::string> given = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto same_name = [&](const std::string& other) {
      return other.starts_with(variable.substr(0, variable.find('=') + 1));
    };
    if (!describes_our_launch(variable) && std::ranges::none_of(given, same_name))
      variables.emplace_back(variable);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const int count = static_cast<int>(streams.size());
  for (int i = 0; i < count; ++i) posix_spawn_file_actions_adddup2(&actions, streams.at(i), i);
  posix_spawn_file_actions_addclosefrom_np(&actions, count);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  const int detach =
      detachment == Detachment::kSession ? POSIX_SPAWN_SETSID : POSIX_SPAWN_SETPGROUP;
  posix_spawnattr_setflags(&attributes, static_cast<std::int16_t>(POSIX_SPAWN_SETSIGMASK |
                                                                  POSIX_SPAWN_SETSIGDEF | detach));

  pid_t child = 0;
  const int error = posix_spawn(&child, words[0].c_str(), &actions, &attributes,
                                pointers_to(words).data(), pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail(error);
  return child;
}

int exit_code(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

ChildResult run_child(const std::string& command, const std::string& input,
                      std::vector<std::string> variables) {
  const std::array<MemoryFile, 3> streams;
  streams[0].fill(input);
  WatchedCommand child(command, std::move(variables),
                       {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()});
  const int status = child.wait();
  return {status, streams[1].contents(), streams[2].contents()};
}

}  // namespace prospect
