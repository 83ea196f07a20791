#include "store/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/paths.hpp"

namespace prospect {
namespace {

namespace fs = std::filesystem;

/// Flushes a file or a folder to the disk, and returns false if that fails.
bool sync(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0 || errno == EINVAL;  // EINVAL: it is not supported.
  return close(descriptor) == 0 && synced;
}

/// Creates an empty draft under the first name that no other writer, live or killed, has taken.
fs::path claim_draft(const fs::path& target) {
  for (int number = 1;; ++number) {
    fs::path draft = draft_of(target, number);
    if (File(std::fopen(draft.c_str(), "wxe"))) return draft;
    if (errno != EEXIST) fail_to_write(target);
    if (std::error_code ignored; fs::is_directory(draft, ignored)) {
      errno = EISDIR;
      fail_to_write(draft);
    }
  }
}

}  // namespace

FileReader::FileReader(std::string path)
    : path_(std::move(path)), owned_(path_ == "-" ? nullptr : std::fopen(path_.c_str(), "rbe")) {
  if (path_ != "-" && !owned_) fail_to_read(path_);
}

std::string_view FileReader::next() {
  std::FILE* file = owned_ ? owned_.get() : stdin;
  const std::size_t count = std::fread(buffer_.data(), 1, buffer_.size(), file);
  if (std::ferror(file) != 0) fail_to_read(path_);
  return {buffer_.data(), count};
}

std::string read_file(const std::string& path) {
  FileReader file(path);
  std::string contents;
  std::error_code unknown;
  if (const auto size = fs::file_size(path, unknown); !unknown) {
    require_memory(static_cast<double>(size), printable(path));
    contents.reserve(size);
  }
  for (std::string_view more; !(more = file.next()).empty();) contents += more;
  return contents;
}

std::string peek_file(const std::string& path, std::size_t count) {
  std::error_code ignored;
  if (path == "-" || is_special_file(path) || !fs::is_regular_file(path, ignored)) return {};
  const File file(std::fopen(path.c_str(), "rbe"));
  std::string start(count, '\0');
  start.resize(file ? std::fread(start.data(), 1, count, file.get()) : 0);
  return start;
}

std::string read_tail(const std::string& path, std::size_t count) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) return {};
  if (std::fseek(file.get(), -static_cast<std::int64_t>(count), SEEK_END) != 0)
    std::rewind(file.get());
  std::string end(count, '\0');
  end.resize(std::fread(end.data(), 1, count, file.get()));
  return end;
}

void check_writable(const std::string& path) {
  if (path.empty()) throw InputError("the name of a file to write is empty; give a path");
  if (is_special_file(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    throw InputError(fmt::format("{} is a folder; give the name of a file", printable(path)));
  }
  if (access(resolve_links(path).parent_path().c_str(), W_OK | X_OK) != 0 ||
      (fs::exists(path, ignored) && access(path.c_str(), W_OK) != 0)) {
    throw InputError(fmt::format("cannot write {}: {}; create its folder or choose another path",
                                 printable(path), errno_text()));
  }
}

bool same_file(const std::string& a, const std::string& b) {
  return !is_special_file(a) && resolve_links(a) == resolve_links(b);
}

std::string previous_of(const std::string& path) {
  return resolve_links(path).string() + ".previous";
}

Replacement::Replacement(const std::string& path)
    : target_(resolve_links(path)), draft_(claim_draft(target_)) {}

Replacement::~Replacement() {
  std::error_code ignored;
  if (!renamed_) fs::remove(draft_, ignored);  // After the rename, the name may be another's.
}

void Replacement::commit(bool keep_previous) {
  std::error_code absent;
  const fs::file_status old = fs::status(target_, absent);
  if (!absent) fs::permissions(draft_, old.permissions(), absent);
  if (!sync(draft_)) fail_to_write(target_);
  if (keep_previous) {
    // The previous version is only a spare, so a file system without hard links goes without it.
    fs::remove(previous_of(target_), absent);
    if (!fs::is_empty(target_, absent)) fs::create_hard_link(target_, previous_of(target_), absent);
  }
  renamed_ = std::rename(draft_.c_str(), target_.c_str()) == 0;
  if (!renamed_ || !sync(target_.parent_path())) fail_to_write(target_);
}

FileWriter::FileWriter(std::string path) : path_(std::move(path)) {
  if (!is_special_file(path_)) replacement_.emplace(path_);
  file_.reset(replacement_ ? std::fopen(replacement_->draft().c_str(), "wbe")
                           : std::fopen(path_.c_str(), "abe"));
  if (!file_) fail_to_write(path_);
}

void FileWriter::write(std::string_view piece) {
  if (std::fwrite(piece.data(), 1, piece.size(), file_.get()) != piece.size()) fail_to_write(path_);
}

void FileWriter::commit() {
  if (std::fclose(file_.release()) != 0) fail_to_write(path_);
  if (replacement_) replacement_->commit();
}

void write_file(const std::string& path, std::initializer_list<std::string_view> pieces) {
  FileWriter file(path);
  for (const std::string_view piece : pieces) file.write(piece);
  file.commit();
}

}  // namespace prospect
