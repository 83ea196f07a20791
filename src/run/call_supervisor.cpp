#include "run/call_supervisor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <thread>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "parallel/meter.hpp"
#include "run/call_record.hpp"
#include "run/process.hpp"
#include "run/process_tree.hpp"
#include "run/signals.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

int open_or_throw(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), printable(path));
  return descriptor;
}

/// Returns whether the rank has closed its end of the pipe, or a signal has asked the supervisor to
/// stop.
bool is_dismissed() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return stop_requested() == Stop::kNow || poll(&input, 1, 0) > 0;
}

/// Ends and reaps all of the call's processes. TERM comes first, so that a launcher can end its own
/// ranks or cancel its job. KILL follows after 3 s, or after 1 s if the run is stopping, because a
/// stop must take under two seconds.
void end_descendants() {
  const auto any_left = [] {
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    return reaped == 0;
  };
  const double began = wall_seconds();
  for (bool first = true; any_left(); first = false) {
    if (first || wall_seconds() - began > (is_dismissed() ? 1 : 3)) {
      for (const pid_t process : descendants()) kill(process, first ? SIGTERM : SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// Records the command's output until it ends, and then its outcome. Returns the status, which is
/// empty if the supervisor was dismissed first.
std::string watch(pid_t command, double timeout, CallRecorder& recorder) {
  // CHLD is blocked except within ppoll(), so the command's exit always cuts that wait short.
  struct sigaction wake {};
  wake.sa_handler = [](int) {};
  sigaction(SIGCHLD, &wake, nullptr);
  sigset_t held;
  sigset_t usual;
  sigemptyset(&held);
  sigaddset(&held, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held, &usual);

  const double began = wall_seconds();
  for (bool dismissed = false;; dismissed = is_dismissed()) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      // A command that got the same TERM as we did may have printed half an answer.
      if (ended == command && stop_requested() != Stop::kNow)
        return recorder.exited(exit_code(status), wall_seconds() - began);
    }
    if (dismissed) return {};
    if (wall_seconds() - began > timeout)
      return recorder.timed_out(timeout, wall_seconds() - began);
    recorder.read_output();
    std::array<pollfd, 2> events{{{STDIN_FILENO, POLLIN, 0}, {recorder.read_end(), POLLIN, 0}}};
    const timespec longest_wait{0, 100'000'000};
    ppoll(events.data(), events.size(), &longest_wait, &usual);
  }
}

}  // namespace

CallSupervisor::CallSupervisor(const Call& call) : folder_(call.folder) {
  std::filesystem::create_directories(call.folder);
  write_file(call.folder + "/input.csv", {call.input});
  const int errors = open_or_throw(call.folder + "/errors.txt", O_WRONLY | O_CREAT | O_APPEND);
  std::array<int, 2> ends{-1, -1};
  const auto close_child_ends = [&] {
    close(errors);
    close(ends[0]);
  };
  try {
    status_ = memfd_create("status", MFD_CLOEXEC);
    if (status_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    process_ = spawn(
        {"/proc/self/exe", std::string(kSupervisorArgument), call.folder,
         fmt::format("{}", call.timeout), call.command, call.isolated ? "isolated" : "shared"},
        call.variables, {ends[0], status_, errors}, Detachment::kSession);
  } catch (...) {
    close_child_ends();
    close(ends[1]);
    close(status_);
    throw;
  }
  close_child_ends();
  dismissal_pipe_ = ends[1];
}

CallSupervisor::~CallSupervisor() {
  dismiss();
  while (!has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  close(status_);
}

void CallSupervisor::dismiss() {
  if (dismissal_pipe_ >= 0) close(std::exchange(dismissal_pipe_, -1));
}

bool CallSupervisor::has_ended() {
  int status = 0;
  if (process_ == 0) return true;
  if (waitpid(process_, &status, WNOHANG) == 0) return false;
  if (status != 0) {  // The supervisor failed or was killed, and may have left the command behind.
    for (const pid_t member : session_members(process_)) kill(member, SIGKILL);
  }
  process_ = 0;
  return true;
}

Reply CallSupervisor::outcome() const {
  const std::string status = read_file(fmt::format("/proc/self/fd/{}", status_));
  // A supervisor that was killed may still have written the folder.
  return status.empty() ? read_outcome(folder_) : parse_outcome(status, folder_);
}

int supervise_call(const std::vector<std::string>& words) {
  const std::string& folder = words.at(0);
  prctl(PR_SET_NAME, "oracle-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans of the command become ours.
  catch_stop_signals(Stop::kNone);
  static_cast<void>(std::signal(SIGUSR1, SIG_IGN));  // The command inherits this.

  const bool isolated = words.at(3) == "isolated";
  if (isolated) std::filesystem::current_path(folder);
  CallRecorder recorder(folder, isolated);
  std::string status = recorder.prepare();
  try {
    if (status.empty()) {
      const pid_t command = spawn(
          {"/bin/sh", "-c", words.at(2)}, {},
          {open_or_throw(folder + "/input.csv", O_RDONLY), recorder.write_end(), STDERR_FILENO},
          Detachment::kGroup);
      status = watch(command, parse_number(words.at(1)).value_or(HUGE_VAL), recorder);
    }
  } catch (...) {
    end_descendants();
    throw;
  }
  const bool told = write(STDOUT_FILENO, status.data(), status.size()) == std::ssize(status);
  end_descendants();
  return told ? 0 : 1;
}

}  // namespace prospect
