#include "core/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>

namespace prospect {
namespace {

[[noreturn]] void fail(int error) {
  throw std::system_error(error, std::generic_category(), "cannot run a command");
}

/// A stream of the child's. Unlike a pipe it never fills, so neither side can block the other.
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

bool belongs_to_launcher(std::string_view variable) {
  constexpr std::array<std::string_view, 5> kPrefixes = {"OMPI_", "PMIX_", "PMI_", "OPAL_",
                                                         "ORTE_"};
  return !variable.starts_with("OMPI_ALLOW_RUN_AS_ROOT") &&
         std::ranges::any_of(kPrefixes, [&](auto prefix) { return variable.starts_with(prefix); });
}

}  // namespace

ChildResult run_child(const std::string& command, const std::string& input,
                      std::vector<std::string> variables) {
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!belongs_to_launcher(*variable)) environment.push_back(*variable);
  }
  for (std::string& variable : variables) environment.push_back(variable.data());
  environment.push_back(nullptr);
  std::array<std::string, 3> words = {"sh", "-c", command};
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};

  const std::array<MemoryFile, 3> streams;
  streams[0].fill(input);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    posix_spawn_file_actions_adddup2(&actions, streams[i].descriptor(), i);
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  pid_t child = 0;
  const int error =
      posix_spawn(&child, "/bin/sh", &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail(error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(errno);
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams[1].contents(),
          streams[2].contents()};
}

}  // namespace prospect
