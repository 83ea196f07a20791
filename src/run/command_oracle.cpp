#include "run/command_oracle.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <thread>

#include "base/stop.hpp"
#include "base/text.hpp"
#include "run/call_record.hpp"
#include "run/call_supervisor.hpp"

namespace prospect {
namespace {

/// Splits a command at blanks and shell operators outside quotes, and drops the quotes. Nothing is
/// expanded, so a word with a variable in it simply names no file.
std::vector<std::string> shell_words(std::string_view command) {
  std::vector<std::string> words(1);
  char open_quote = 0;
  for (const char c : trim(command)) {
    if (open_quote != 0 ? c == open_quote : c == '\'' || c == '"') {
      open_quote = open_quote != 0 ? '\0' : c;
    } else if (open_quote == 0 &&
               std::string_view(" \t\n;|&<>()").find(c) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

bool is_relative_file(const std::string& word) {
  std::error_code ignored;
  return !word.starts_with('/') && std::filesystem::is_regular_file(word, ignored);
}

/// Returns the command as an isolated call runs it. If its first word is a relative path to a file,
/// such as ./solve.sh, that path is made to start from PROSPECT_START_DIR.
std::string anchor_command(const std::string& command) {
  const std::string program = shell_words(command)[0];
  if (program.find('/') == std::string::npos || !is_relative_file(program)) return command;
  return fmt::format(R"("$PROSPECT_START_DIR"/{})", trim(command));
}

}  // namespace

std::vector<std::string> relative_files(const std::string& command) {
  std::vector<std::string> words = shell_words(anchor_command(command));
  std::erase_if(words, std::not_fn(is_relative_file));
  return words;
}

/// A Visit is the job by which the master polls the ranks. One of them may start a call, and each
/// returns the replies of its calls that have ended.
struct CommandOracle::Visit {
  static constexpr std::string_view kName = "tending oracle calls";

  Index starter = -1;  ///< The rank that is to start `call`, or -1 for none.
  Call call{};
  bool dismiss = false;  ///< If set, every rank ends all of its calls.

  void fields(auto& archive) { archive(starter, call, dismiss); }

  [[nodiscard]] std::vector<Reply> run(Index rank) const {
    // This rank's running calls are kept from one visit to the next, by their folders.
    static std::map<std::string, CallSupervisor> supervisors;
    if (rank == starter) supervisors.try_emplace(call.folder, call);
    std::vector<Reply> ended;
    for (auto entry = supervisors.begin(); entry != supervisors.end();) {
      auto& [folder, supervisor] = *entry;
      if (dismiss) supervisor.dismiss();
      if (!supervisor.has_ended()) {
        ++entry;
        continue;
      }
      ended.emplace_back(supervisor.outcome()).call = std::filesystem::path(folder).filename();
      entry = supervisors.erase(entry);
    }
    if (dismiss) supervisors.clear();
    return ended;
  }
};

CommandOracle::~CommandOracle() {
  try {
    if (!ranks_.empty()) visit_ranks({.dismiss = true});
  } catch (const std::exception&) {
    return;  // The supervisors end their calls anyway when the ranks exit.
  }
}

std::string CommandOracle::folder_of(const std::string& call) const {
  return std::filesystem::absolute(options_.folder) / std::filesystem::path(call).filename();
}

void CommandOracle::visit_ranks(const Visit& visit) {
  for (const std::vector<Reply>& of_rank : dispatcher_.everywhere(visit)) {
    for (const Reply& answer : of_rank) ranks_.erase(ended_.emplace_back(answer).call);
  }
}

std::string CommandOracle::reserve(const Question& question) {
  for (Index attempt = 1;; ++attempt) {
    std::string call = attempt == 1 ? question.name : fmt::format("{}.{}", question.name, attempt);
    if (std::filesystem::create_directories(folder_of(call))) return call;
  }
}

void CommandOracle::ask(const std::string& call, const Question& question) {
  Rows loads(dispatcher_.ranks());
  for (const auto& entry : ranks_) ++loads[entry.second];
  const Index rank = ranks_[call] = std::ranges::min_element(loads) - loads.begin();

  std::vector<std::string> variables = question.variables;
  variables.push_back("PROSPECT_DIR=" + folder_of(call));
  variables.push_back("PROSPECT_START_DIR=" + std::filesystem::current_path().string());
  variables.push_back(fmt::format("PROSPECT_STEP={}", question.step));
  // Without this, an srun in the command would wait for the CPUs that our own ranks hold.
  variables.emplace_back("SLURM_OVERLAP=1");
  const std::string command =
      options_.isolated ? anchor_command(options_.command) : options_.command;
  visit_ranks(
      {rank,
       {folder_of(call), command, options_.timeout, question.input, variables, options_.isolated}});
}

std::vector<Reply> CommandOracle::answers() {
  const double began = wall_seconds();
  while (ended_.empty()) {
    throw_if_stopped();
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::clamp((wall_seconds() - began) / 16, 0.002, 0.2)));
    visit_ranks({});
  }
  return std::exchange(ended_, {});
}

std::optional<Reply> CommandOracle::recover(const std::string& call) {
  Reply answer = read_outcome(folder_of(call));
  answer.call = call;
  return answer.kind == Reply::Kind::kLabel ? std::optional(answer) : std::nullopt;
}

}  // namespace prospect
