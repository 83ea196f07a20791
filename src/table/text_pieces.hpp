// Cuts a file of text into pieces of whole records, so that it need not fit in memory.
#pragma once

#include "store/files.hpp"
#include "table/gzip.hpp"

namespace prospect {

/// The pieces are unpacked from gzip, and not yet decoded. Its members throw InputError.
class TextPieces {
 public:
  explicit TextPieces(const std::string& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool done() const { return ended_ && held_.empty(); }

  /// Returns about 2 MB. Bytes with a NUL, such as a workbook or UTF-16, are not cut at all.
  std::string next();

  /// Returns all that is left.
  std::string rest();

 private:
  /// Reads on until so many bytes are held, or the file ends.
  void hold(std::size_t size);

  std::string name_;
  FileReader file_;
  std::optional<Inflater> inflater_;
  std::string held_;
  bool begun_ = false;
  bool ended_ = false;
};

}  // namespace prospect
