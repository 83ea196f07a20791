#include "mpi/launch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <map>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>

#include "prospect/error.hpp"

namespace prospect {
namespace {

/// The variables that tell one launch from another, by name.
using LaunchVariables = std::map<std::string, std::string>;

constexpr const char* kStepTasks = "SLURM_STEP_NUM_TASKS";
constexpr std::array kLaunchNames = {
    kStepTasks, "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE", "PMIX_RANK", "PMI_FD", "PMI_RANK",
    "PMI_SIZE"};

LaunchVariables own_variables() {
  LaunchVariables variables;
  for (const char* name : kLaunchNames) {
    if (const char* value = std::getenv(name)) variables[name] = value;
  }
  return variables;
}

/// Returns the variables that another process was started with.
LaunchVariables variables_of(pid_t process) {
  LaunchVariables variables;
  std::ifstream file(fmt::format("/proc/{}/environ", process));
  for (std::string name, value; std::getline(file, name, '=') && std::getline(file, value, '\0');) {
    if (std::ranges::count(kLaunchNames, name) > 0) variables[name] = value;
  }
  return variables;
}

struct ProcessStatus {
  pid_t parent = 0;
  bool interactive = false;
};

/// Reads /proc/PID/stat, whose fields are numbered as in proc(5). An interactive shell is known by
/// its job control: it has a terminal, and ignores the SIGTSTP that Ctrl-Z sends. A shell that runs
/// a script does not ignore it.
ProcessStatus status_of(pid_t process) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), line);
  std::istringstream after_name(line.substr(line.rfind(')') + 1));
  std::array<std::int64_t, 34> fields{};
  char state = 0;
  after_name >> state;
  for (std::string word; std::int64_t & field : std::span(fields).subspan(4)) {
    if (after_name >> word) field = std::strtoll(word.c_str(), nullptr, 10);
  }
  const bool has_terminal = fields[7] != 0;
  const bool ignores_ctrl_z = (fields[33] & (1 << (SIGTSTP - 1))) != 0;
  return {static_cast<pid_t>(fields[4]), has_terminal && ignores_ctrl_z};
}

/// Returns whether the process runs a job's batch script, which SLURM saves as slurm_script. The
/// script may start itself through srun, and SLURM_GTIDS then lists several tasks.
bool is_batch_shell(pid_t process) {
  std::string command;
  std::getline(std::ifstream(fmt::format("/proc/{}/cmdline", process)), command);
  const char* tasks_here = std::getenv("SLURM_GTIDS");
  return command.find("/slurm_script") != std::string::npos && tasks_here != nullptr &&
         std::string_view(tasks_here) == "0";
}

/// Returns the variables of the interactive or batch shell that this process descends from, if that
/// shell holds a SLURM step's. The search never passes an srun, because SLURM's daemon starts the
/// tasks.
std::optional<LaunchVariables> variables_of_step_shell() {
  // The session's leader is still known when the line of parents is broken, as by `(prospect &)`.
  for (pid_t process : {getppid(), getsid(0)}) {
    while (process > 0) {
      const ProcessStatus status = status_of(process);
      if (status.interactive || is_batch_shell(process)) {
        if (auto variables = variables_of(process); variables.contains(kStepTasks))
          return variables;
      }
      process = status.parent;
    }
  }
  return std::nullopt;
}

}  // namespace

Launch detect_launch() {
  LaunchVariables own = own_variables();
  const auto count = [&](const char* name) {
    return own.contains(name) ? static_cast<int>(std::strtol(own[name].c_str(), nullptr, 10)) : 0;
  };
  // Open MPI's mpirun comes first, as it may itself run within a SLURM step of another size.
  if (const int tasks = count("OMPI_COMM_WORLD_SIZE"); tasks > 0) return {tasks, true};

  if (const auto shell = own.contains(kStepTasks) ? variables_of_step_shell() : std::nullopt) {
    if (*shell == own) return {};
    own.erase(kStepTasks);  // Another launcher was started from that shell.
  }
  if (own.contains("PMIX_RANK"))  // PMIx itself puts no size in the environment.
    return {own["PMIX_NAMESPACE"].starts_with("slurm.") ? count(kStepTasks) : 0, true};
  if (own.contains("PMI_RANK")) return {std::max(count(kStepTasks), count("PMI_SIZE")), true};
  return {std::max(count(kStepTasks), 1), false};
}

void require_connected(const Launch& launch, int ranks) {
  if (launch.tasks <= 1 || ranks > 1) return;
  throw InputError(
      fmt::format("{} tasks were started that cannot reach each other; use srun --mpi=pmix, or the "
                  "mpirun of the MPI that prospect was built with",
                  launch.tasks));
}

}  // namespace prospect
