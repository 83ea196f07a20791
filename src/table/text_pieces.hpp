// Cuts a file of text into pieces of whole records, so that it need not fit in memory.
#pragma once

#include "store/files.hpp"
#include "table/gzip.hpp"

namespace prospect {

/// Reads a file in pieces, which are unpacked from gzip but not yet decoded. Its members throw
/// InputError.
class TextPieces {
 public:
  explicit TextPieces(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool done() const { return ended_ && held_.empty(); }

  /// Returns the next piece, of about 2 MB. A file with a NUL, such as a workbook or UTF-16, is
  /// returned whole.
  std::string next();

  /// Returns all that is left.
  std::string rest();

 private:
  /// Reads on until `size` bytes are held, or the file ends.
  void hold(std::size_t size);

  std::string name_;
  FileReader file_;
  std::optional<Inflater> inflater_;
  std::string held_;
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace prospect
