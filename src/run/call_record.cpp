#include "run/call_record.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "base/text.hpp"

namespace prospect {
namespace {

constexpr std::size_t kLongestAnswer = 65'536;
constexpr std::string_view kSucceeded = "exit code 0";
constexpr std::string_view kAnswerMark = "answer:";
constexpr std::string_view kDiskFullMark = "disk full";

/// Returns the last line that is not blank, or "" if there is none.
std::string last_line(std::string output) {
  std::ranges::replace(output, '\r', '\n');
  const std::vector<std::string> lines = split(trim(output), '\n');
  return lines.empty() ? "" : lines.back();
}

/// Writes over the start of a file, which needs no new blocks as far as the file reaches already.
/// Returns the errno, or 0.
int overwrite(const std::string& path, std::string_view text) {
  std::ofstream(path, std::ios::app).close();
  std::ofstream file(path, std::ios::in | std::ios::out);
  file << text;
  file.close();
  return file ? 0 : errno;
}

bool means_no_space(int error) { return error == ENOSPC || error == EDQUOT; }

bool has_file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace

CallRecorder::CallRecorder(std::string folder, bool isolated)
    : folder_(std::move(folder)),
      copy_path_(folder_ + (isolated ? "/printed.txt" : "/output.txt")),
      copy_(copy_path_),
      status_(folder_ + "/status.txt") {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
}

CallRecorder::~CallRecorder() {
  for (const int end : pipe_) close(end);
}

std::string CallRecorder::prepare() {
  constexpr std::size_t kStatusRoom = 4096;
  if (!means_no_space(overwrite(status_.draft(), std::string(kStatusRoom, ' ')))) return {};
  return finish("it was not started", 0, "", true);
}

void CallRecorder::read_output() {
  int waiting = 0;
  if (ioctl(read_end(), FIONREAD, &waiting) != 0 || waiting == 0) return;
  std::string piece(waiting, '\0');
  piece.resize(std::max<ssize_t>(read(read_end(), piece.data(), piece.size()), 0));
  if (copy_ && !(copy_ << piece << std::flush)) copy_error_ = errno;
  tail_ += piece;
  if (tail_.size() > kLongestAnswer) tail_.erase(0, tail_.size() - kLongestAnswer);
}

bool CallRecorder::is_disk_full() const {
  const std::string probe = folder_ + "/.space";
  const int error = overwrite(probe, "x");
  unlink(probe.c_str());
  return means_no_space(error) || means_no_space(copy_error_);
}

std::string CallRecorder::exited(int code, double seconds) {
  read_output();
  const bool full = is_disk_full();
  // The command may have printed a file of its own that the full disk had cut off.
  if (full && code == 0 && !tail_.ends_with('\n'))
    return finish("its answer may be cut off", seconds, "", true);
  return finish(fmt::format("exit code {}", code), seconds, last_line(tail_),
                full || (code == 128 + SIGXFSZ && has_file_size_limit()));
}

std::string CallRecorder::timed_out(double timeout, double seconds) {
  read_output();
  return finish(fmt::format("no answer within {:g} s", timeout), seconds, "", is_disk_full());
}

std::string CallRecorder::finish(const std::string& ending, double seconds,
                                 const std::string& answer, bool disk_full) {
  std::string status = fmt::format("{}\n{}\n{} {}\n", ending, seconds, kAnswerMark, answer);
  if (disk_full) status += fmt::format("{}\n", kDiskFullMark);
  try {
    if (overwrite(status_.draft(), status) != 0) return status;
    std::filesystem::resize_file(status_.draft(), status.size());
    status_.commit();
    if (const std::string usual = folder_ + "/output.txt"; !std::filesystem::exists(usual))
      std::filesystem::rename(copy_path_, usual);
  } catch (const std::runtime_error&) {
    return status;  // The run still hears of it, and keeps it in the checkpoint.
  }
  return status;
}

Reply parse_outcome(const std::string& status, const std::string& folder) {
  const std::vector<std::string> lines = split(status, '\n');
  Reply answer{Reply::Kind::kFailure, lines.size() < 3 ? "it was broken off" : lines[0],
               read_tail(folder + "/errors.txt", 1000)};
  std::erase(answer.errors, '\0');
  answer.disk_full = lines.size() > 3 && lines[3] == kDiskFullMark;
  if (answer.text != kSucceeded) return answer;
  answer.seconds = parse_number(lines[1]).value_or(Entry::kUnknown);
  // The status that version 1 wrote has two lines, and leaves the answer in output.txt.
  const std::string text = lines[2].starts_with(kAnswerMark)
                               ? last_line(lines[2].substr(kAnswerMark.size()))
                               : last_line(read_tail(folder + "/output.txt", kLongestAnswer));
  answer.text = text.empty() ? "it printed no answer" : text;
  if (!text.empty()) answer.kind = Reply::Kind::kLabel;
  return answer;
}

Reply read_outcome(const std::string& folder) {
  return parse_outcome(read_tail(folder + "/status.txt", 2 * kLongestAnswer), folder);
}

}  // namespace prospect
