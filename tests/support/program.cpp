#include "support/program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "store/files.hpp"

namespace prospect::test {

Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Process::Process(const Words& command, const std::string& input) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 0, streams_.write("in", input).c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, 1, streams_.path("out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&actions, 2, streams_.path("err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  // Two launchers that start at once can collide in creating a common session folder.
  Words words = Words{"env", "OMPI_MCA_orte_tmpdir_base=" + streams_.path("")} + command;
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + command[0]);
}

void Process::kill(int signal) const { ::kill(id_, signal); }

Outcome Process::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(streams_.path("out")), read_file(streams_.path("err"))};
}

Words launch(const std::string& program, int ranks) {
  const std::string path = PROSPECT_BUILD "/" + program;
  if (ranks == 0) return {path};
  return {PROSPECT_MPIEXEC,
          "--allow-run-as-root",
          "--oversubscribe",
          "--bind-to",
          "none",
          "--mca",
          "pml",
          "ob1",
          "-np",
          std::to_string(ranks),
          path};
}

Outcome run_prospect(const Words& arguments, int ranks) {
  return Process(launch("prospect", ranks) + arguments).wait();
}

std::string output_of(const Words& arguments, int ranks) {
  const Outcome outcome = run_prospect(arguments, ranks);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

std::string error_of(const Words& arguments, int ranks) {
  const Outcome outcome = run_prospect(arguments, ranks);
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  return outcome.err;
}

void await(const std::function<bool()>& condition) {
  for (int i = 0; !condition(); ++i) {
    ASSERT_LT(i, 30'000) << "the condition never came to hold";
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

int occurrences(const std::string& text, const std::string& piece) {
  int count = 0;
  for (auto at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) ++count;
  return count;
}

}  // namespace prospect::test
