#include "run/stream_numbering.hpp"

namespace prospect {

bool StreamNumbering::starts_input(Index position) const {
  return std::ranges::binary_search(starts_, position);
}

Index StreamNumbering::locate(const std::string& fingerprint, Index from, Index seen) {
  for (std::size_t i = 0; i < starts_.size(); ++i) {
    if (starts_[i] >= from && first_rows_[i] == fingerprint) return starts_[i];
  }
  numbers_.push_back(std::max(used_, number(seen)));
  first_rows_.push_back(fingerprint);
  starts_.push_back(seen);
  return seen;
}

Index StreamNumbering::number(Index position) const {
  const Index input = std::ranges::upper_bound(starts_, position) - starts_.begin() - 1;
  return input < 0 ? position : numbers_[input] + position - starts_[input];
}

Index StreamNumbering::next_number(bool reserve) const {
  constexpr Index kBlock = 10'000;
  return reserve ? divide_up(used_, kBlock) * kBlock : used_;
}

void StreamNumbering::store(Document& document, bool reserve) const {
  document.set(layout::stream::kFirstRows, first_rows_);
  document.set(layout::stream::kStarts, {starts_});
  document.set(layout::stream::kFirstNumbers, {numbers_});
  document.set(layout::stream::kNextNumber, next_number(reserve));
}

void StreamNumbering::restore(const Document& document, Index seen) {
  constexpr Index kMostRows = Index{1} << 60;
  first_rows_ = document.get(layout::stream::kFirstRows);
  const Index inputs = std::ssize(first_rows_);
  numbers_ = starts_ = document.list(layout::stream::kStarts, inputs);
  used_ = seen;
  // In a file that has no next number, each row's number is its position.
  if (document.has(layout::stream::kNextNumber)) {
    numbers_ = document.list(layout::stream::kFirstNumbers, inputs);
    used_ = document.get(layout::stream::kNextNumber);
  }
  document.require(used_ >= seen && used_ < kMostRows, layout::stream::kNextNumber);
  for (Index i = 0; i < inputs; ++i) {
    document.require(starts_[i] >= (i > 0 ? starts_[i - 1] : 0) && starts_[i] <= seen,
                     layout::stream::kStarts);
    document.require(numbers_[i] >= starts_[i] && numbers_[i] <= used_,
                     layout::stream::kFirstNumbers);
  }
}

}  // namespace prospect
