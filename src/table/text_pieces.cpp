#include "table/text_pieces.hpp"

#include <utility>

#include "base/limits.hpp"
#include "base/stop.hpp"
#include "table/file_names.hpp"
#include "table/scanner.hpp"

namespace prospect {

TextPieces::TextPieces(const std::string& path) : name_(input_name(path)), file_(path) {}

void TextPieces::hold(std::size_t size) {
  while (!ended_ && held_.size() < size) {
    throw_if_stopped();
    const std::string_view more = file_.next();
    if (!std::exchange(begun_, true) && is_gzip(more))
      inflater_.emplace(name_, [this](std::string_view piece) { held_ += piece; });
    ended_ = more.empty();
    if (!inflater_) {
      held_ += more;
    } else if (ended_) {
      inflater_->close();
    } else {
      inflater_->write(more);
    }
    kUnpackedLimit.check(held_.size(), name_);
  }
}

std::string TextPieces::next() {
  for (std::size_t size = 2'000'000;; size *= 2) {
    hold(size);
    if (ended_ || held_.find('\0') != std::string::npos) return rest();
    const std::size_t whole = whole_records(std::string_view(held_).substr(0, size));
    if (whole == 0) continue;
    std::string piece = held_.substr(0, whole);
    held_.erase(0, whole);
    return piece;
  }
}

std::string TextPieces::rest() {
  hold(std::string::npos);
  return std::exchange(held_, {});
}

}  // namespace prospect
