#include "base/fingerprint.hpp"

#include <fmt/format.h>

#include <bit>
#include <boost/crc.hpp>

namespace prospect {
namespace {

/// CRC-64/XZ.
using Crc = boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true>;

void add_word(Crc& crc, std::uint64_t word) {
  for (unsigned shift = 0; shift < 64; shift += 8) {
    crc.process_byte(static_cast<unsigned char>(word >> shift));
  }
}

}  // namespace

std::string fingerprint(const MatrixView& values) {
  Crc crc;
  for (const double value : values.reshaped<Eigen::RowMajor>()) {
    add_word(crc, std::bit_cast<std::uint64_t>(value + 0.0));  // -0 becomes 0.
  }
  return fmt::format("{} x {}, crc64 {:016x}", values.rows(), values.cols(), crc.checksum());
}

std::string fingerprint(const Rows& numbers) {
  Crc crc;
  for (const Index number : numbers) add_word(crc, number);
  return numbers.empty() ? "" : fmt::format("{}, crc64 {:016x}", numbers.size(), crc.checksum());
}

}  // namespace prospect
