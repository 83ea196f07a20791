// Each call of an oracle command is recorded in a folder of its own. That holds input.csv,
// output.txt, errors.txt and at last status.txt, whose lines are
//
//   exit code 0        how the call ended
//   12.5               the seconds that it took
//   answer: stable     the last line that it had printed by then
//   disk full          only if it ran out of space
//
// The output passes through a pipe, and room for the status is taken before the command starts. A
// disk that fills can therefore cut off output.txt, but not the answer.
#pragma once

#include <array>
#include <fstream>

#include "run/oracle.hpp"
#include "store/files.hpp"

namespace prospect {

/// A CallRecorder writes one call's output and status. It lives in the call's supervisor process.
class CallRecorder {
 public:
  /// An `isolated` command may write an output.txt of its own. Its output is then kept as
  /// printed.txt, and takes the usual name at the end only if that is free.
  CallRecorder(std::string folder, bool isolated);
  CallRecorder(const CallRecorder&) = delete;
  CallRecorder& operator=(const CallRecorder&) = delete;
  ~CallRecorder();

  /// Takes room for the status. Returns nothing if the command may start, and otherwise a status.
  std::string prepare();

  /// These return the two ends of the pipe that is the command's standard output.
  [[nodiscard]] int read_end() const { return pipe_[0]; }
  [[nodiscard]] int write_end() const { return pipe_[1]; }

  /// Takes in what the pipe holds at this moment. It never waits.
  void read_output();

  /// Each ends the record, writes status.txt if it can, and returns the status. Whatever the
  /// command's leftover processes print afterwards is not read.
  std::string exited(int code, double seconds);
  std::string timed_out(double timeout, double seconds);

 private:
  std::string finish(const std::string& ending, double seconds, const std::string& answer,
                     bool disk_full);

  /// Returns whether the copy of the output ran out of space, or a small file would now.
  [[nodiscard]] bool is_disk_full() const;

  std::string folder_;
  std::string copy_path_;
  std::ofstream copy_;  ///< The file that keeps the command's output.
  int copy_error_ = 0;  ///< The errno of the first failed write to `copy_`.
  Replacement status_;
  std::array<int, 2> pipe_{-1, -1};
  std::string tail_;  ///< The end of the output so far, which holds the answer.
};

/// Returns the outcome that a status gives, with the error output from the folder. A call with no
/// status has failed.
Reply parse_outcome(const std::string& status, const std::string& folder);

/// Returns the outcome that the folder's status.txt gives.
Reply read_outcome(const std::string& folder);

}  // namespace prospect
