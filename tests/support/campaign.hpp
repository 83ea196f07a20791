#pragma once

#include <filesystem>

#include "base/text.hpp"
#include "store/files.hpp"
#include "support/program.hpp"

namespace prospect::test {

/// A fixture for runs on a small pool, with an oracle that logs the row of each call.
class Campaign : public testing::Test {
 protected:
  Scratch scratch;
  std::string pool = scratch.write(
      "pool.csv", output_of({"generate", "waveform", "--rows", "150", "--labelled", "4"}));

  /// Returns the arguments of a run with the checkpoint `name` and the log `name`.log. `before` is
  /// a shell command that the oracle runs first. The label is 1 if x7 > 2, and otherwise 0.
  Words run(const std::string& name, int budget, const std::string& before = ":",
            const Words& more = {}) {
    const std::string oracle = "echo $PROSPECT_ROW >>" + scratch.path(name + ".log") + "; " +
                               before + "; awk -F, 'NR == 2 { print ($7 > 2) }'";
    return Words{"run",          pool,
                 "--oracle",     oracle,
                 "--budget",     std::to_string(budget),
                 "--checkpoint", scratch.path(name)} +
           more;
  }

  /// Returns the lines of a scratch file, which need not exist yet.
  Words lines(const std::string& name) {
    return split(trim(read_tail(scratch.path(name), 1'000'000)), '\n');
  }

  bool exists(const std::string& name) { return std::filesystem::exists(scratch.path(name)); }

  /// Returns one column of what `prospect status` prints for the checkpoint `name`.
  std::string status(const std::string& name, const std::string& figure) {
    return column(output_of({"status", scratch.path(name)}), figure).at(0);
  }
};

/// Returns whether the process of this id exists, and is no zombie.
inline bool is_alive(const std::string& process) {
  const std::string status = peek_file("/proc/" + process + "/stat", 200);
  return !status.empty() && status.find(") Z") == std::string::npos;
}

}  // namespace prospect::test
