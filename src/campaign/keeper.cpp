#include "campaign/keeper.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <map>
#include <thread>

#include "core/process.hpp"
#include "core/stop.hpp"
#include "core/text.hpp"
#include "parallel/meter.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

constexpr std::string_view kSucceeded = "exit code 0";

int open_or_throw(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), printable(path));
  return descriptor;
}

enum class Kin { kParent = 2, kSession = 4 };  // Their places in /proc/N/stat, after the name.

/// All processes, by their parent or their session.
std::multimap<pid_t, pid_t> processes_by(Kin kin) {
  std::multimap<pid_t, pid_t> all;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto process = parse_number(entry.path().filename().string());
    const std::string status = process ? peek_file(entry.path() / "stat", 512) : "";
    const auto fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
    if (fields.size() > 4)
      all.emplace(std::stoi(fields[static_cast<int>(kin)]), static_cast<pid_t>(*process));
  }
  return all;
}

/// Every process below this one.
std::vector<pid_t> descendants() {
  const auto children = processes_by(Kin::kParent);
  std::vector<pid_t> found = {getpid()};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (auto [child, end] = children.equal_range(found[i]); child != end; ++child)
      found.push_back(child->second);
  }
  return {found.begin() + 1, found.end()};
}

/// TERM first, so that a launcher can end its own ranks or cancel its job.
void end_descendants() {
  constexpr double kGraceSeconds = 3;
  const auto any_left = [] {
    pid_t reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
    return reaped == 0;
  };
  const double began = wall_seconds();
  for (bool first = true; any_left(); first = false) {
    if (first || wall_seconds() - began > kGraceSeconds) {
      for (const pid_t process : descendants()) kill(process, first ? SIGTERM : SIGKILL);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

/// How the command ended, in words; empty if the keeper was dismissed first.
std::string watch(pid_t command, double timeout) {
  struct sigaction wake {};
  wake.sa_handler = [](int) {};
  sigaction(SIGCHLD, &wake, nullptr);
  sigset_t held;
  sigset_t usual;
  sigemptyset(&held);
  sigaddset(&held, SIGCHLD);
  sigprocmask(SIG_BLOCK, &held, &usual);

  const double began = wall_seconds();
  for (bool dismissed = false;;) {
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      // A command that got the same TERM as we did may have printed half an answer.
      if (ended == command && stop_requested() != Stop::kNow)
        return fmt::format("exit code {}", exit_code(status));
    }
    if (dismissed || stop_requested() == Stop::kNow) return {};
    if (wall_seconds() - began > timeout) return fmt::format("no answer within {:g} s", timeout);
    pollfd lifeline{STDIN_FILENO, POLLIN, 0};
    const timespec nap{0, 100'000'000};
    dismissed = ppoll(&lifeline, 1, &nap, &usual) > 0;
  }
}

}  // namespace

Keeper::Keeper(const Call& call) {
  std::filesystem::create_directories(call.folder);
  write_file(call.folder + "/input.csv", {call.input});
  const int errors = open_or_throw(call.folder + "/errors.txt", O_WRONLY | O_CREAT | O_APPEND);
  std::array<int, 2> ends{-1, -1};
  const auto close_theirs = [&] {
    close(errors);
    close(ends[0]);
  };
  try {
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    process_ = spawn({"/proc/self/exe", std::string(kKeeperWord), call.folder,
                      fmt::format("{}", call.timeout), call.command},
                     call.variables, {ends[0], errors, errors}, Apart::kSession);
  } catch (...) {
    close_theirs();
    close(ends[1]);
    throw;
  }
  close_theirs();
  lifeline_ = ends[1];
}

Keeper::~Keeper() {
  dismiss();
  while (!has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

void Keeper::dismiss() {
  if (lifeline_ >= 0) close(std::exchange(lifeline_, -1));
}

bool Keeper::has_ended() {
  int status = 0;
  if (process_ == 0) return true;
  if (waitpid(process_, &status, WNOHANG) == 0) return false;
  if (status != 0) {  // It was killed itself, and may have left the command behind.
    const auto all = processes_by(Kin::kSession);
    for (auto [member, end] = all.equal_range(process_); member != end; ++member)
      kill(member->second, SIGKILL);
  }
  process_ = 0;
  return true;
}

int keep(const std::vector<std::string>& words) {
  const std::string& folder = words.at(0);
  prctl(PR_SET_NAME, "oracle-keeper");
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans of the command become ours.
  catch_stop_signals(Stop::kNone);
  static_cast<void>(std::signal(SIGUSR1, SIG_IGN));  // The command inherits this.

  const int output = open_or_throw(folder + "/output.txt", O_WRONLY | O_CREAT | O_TRUNC);
  const double began = wall_seconds();
  const pid_t command =
      spawn({"/bin/sh", "-c", words.at(2)}, {},
            {open_or_throw(folder + "/input.csv", O_RDONLY), output, STDERR_FILENO}, Apart::kGroup);
  const std::string ending = watch(command, parse_number(words.at(1)).value_or(HUGE_VAL));
  try {
    if (!ending.empty() && fsync(output) == 0)
      write_file(folder + "/status.txt", {fmt::format("{}\n{}\n", ending, wall_seconds() - began)});
  } catch (...) {
    end_descendants();
    throw;
  }
  end_descendants();
  return 0;
}

Answer read_outcome(const std::string& folder) {
  const std::vector<std::string> status = split(read_tail(folder + "/status.txt", 200), '\n');
  Answer answer{Answer::Kind::kFailure, status.size() < 2 ? "it was broken off" : status[0],
                read_tail(folder + "/errors.txt", 1000)};
  std::erase(answer.errors, '\0');
  if (answer.text != kSucceeded) return answer;
  answer.seconds = parse_number(status[1]).value_or(Entry::kUnknown);
  std::string output = read_tail(folder + "/output.txt", 65'536);
  std::ranges::replace(output, '\r', '\n');
  const std::vector<std::string> lines = split(trim(output), '\n');
  answer.text = lines.empty() ? "it printed no answer" : lines.back();
  if (!lines.empty()) answer.kind = Answer::Kind::kLabel;
  return answer;
}

}  // namespace prospect
