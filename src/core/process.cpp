#include "core/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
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

/// Of SLURM's variables a child keeps those of the job, which srun needs, and not those of our
/// step.
bool belongs_to_launcher(std::string_view variable) {
  const auto among = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return variable.starts_with(prefix); });
  };
  return among({"OMPI_", "PMIX_", "PMI_", "OPAL_", "ORTE_", "SLURM_"}) &&
         !among({"OMPI_ALLOW_RUN_AS_ROOT", "SLURM_JOB_", "SLURM_CONF", "SLURM_CLUSTER",
                 "SLURM_ARRAY_", "SLURM_SUBMIT_", "SLURM_RESTART_", "SLURM_OVERLAP"});
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

pid_t spawn(std::vector<std::string> words, std::vector<std::string> variables,
            const std::array<int, 3>& streams, Apart apart) {
  const std::vector<std::string> given = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto same_name = [&](const std::string& other) {
      return other.starts_with(variable.substr(0, variable.find('=') + 1));
    };
    if (!belongs_to_launcher(variable) && std::ranges::none_of(given, same_name))
      variables.emplace_back(variable);
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams.at(i), i);
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(
      &attributes, static_cast<std::int16_t>(
                       POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                       (apart != Apart::kNot ? (apart == Apart::kSession ? POSIX_SPAWN_SETSID
                                                                         : POSIX_SPAWN_SETPGROUP)
                                             : 0)));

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
  const pid_t child = spawn(
      {"/bin/sh", "-c", command}, std::move(variables),
      {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()}, Apart::kNot);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail(errno);
  }
  return {exit_code(status), streams[1].contents(), streams[2].contents()};
}

}  // namespace prospect
