// Reading files, and replacing them atomically.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace prospect {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Reads a file, or standard input for "-", a little at a time. Both members throw InputError.
class FileReader {
 public:
  explicit FileReader(std::string path);

  /// Returns the next bytes, which are valid until the next call. They are empty at the end.
  std::string_view next();

 private:
  std::string path_;
  File owned_;
  std::string buffer_ = std::string(65'536, '\0');
};

/// Returns the bytes of a file, or of standard input for "-". Throws InputError.
std::string read_file(const std::string& path);

/// Returns the first `count` bytes of a regular file. The result is empty for anything else, such
/// as a pipe, which a read would consume.
std::string peek_file(const std::string& path, std::size_t count);

/// Returns at most the last `count` bytes, or nothing if the file cannot be read.
std::string read_tail(const std::string& path, std::size_t count);

/// Throws InputError if a file could not be written at `path`, before any work is spent on it.
void check_writable(const std::string& path);

/// Returns whether two paths lead to one regular file, which need not exist yet.
bool same_file(const std::string& a, const std::string& b);

/// Returns the path at which the previous version of a file is kept.
std::string previous_of(const std::string& path);

/// A Replacement is a new version of a file, which is written beside it. Until commit() returns the
/// old one stays whole, whatever happens to this process or the machine. The draft is
/// `path`.partial, or if that exists `path`.partial2 and so on, so two writers never share one.
class Replacement {
 public:
  explicit Replacement(const std::string& path);
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// Returns the path to which the new version is to be written.
  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  /// Syncs the draft, renames it into place and syncs the folder. With `keep_previous`, the old
  /// version stays as previous_of(path).
  void commit(bool keep_previous = false);

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
  bool renamed_ = false;
};

/// A FileWriter writes a file in pieces. A regular file is replaced atomically at commit(), and
/// anything else, such as a pipe, is written to directly.
class FileWriter {
 public:
  explicit FileWriter(std::string path);
  void write(std::string_view piece);
  void commit();

 private:
  std::string path_;
  std::optional<Replacement> replacement_;
  File file_;
};

/// Writes the pieces as the whole of a file, through a FileWriter.
void write_file(const std::string& path, std::initializer_list<std::string_view> pieces);

}  // namespace prospect
