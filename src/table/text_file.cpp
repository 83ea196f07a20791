#include "table/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <zlib.h>

#include <array>
#include <cerrno>
#include <optional>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// Calls take() with each piece of the contents. Members may follow one another, as bgzip's do.
void inflate_all(const std::string& name, std::string& packed,
                 const std::function<void(std::string_view)>& take) {
  z_stream stream{};
  if (inflateInit2(&stream, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ender(&stream, inflateEnd);
  std::string piece(262'144, '\0');
  auto* const first = reinterpret_cast<Bytef*>(packed.data());
  const auto left = [&] { return std::ssize(packed) - (stream.next_in - first); };
  stream.next_in = first;
  for (int status = Z_OK; status != Z_STREAM_END || left() > 0;) {
    if (status == Z_STREAM_END) inflateReset(&stream);
    stream.avail_in = static_cast<uInt>(std::min(left(), std::ssize(piece)));
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = static_cast<uInt>(piece.size());
    status = inflate(&stream, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END)
      throw InputError(name + " is a gzip file that is damaged or cut short; copy it again");
    take({piece.data(), piece.size() - stream.avail_out});
  }
}

/// Twice over, so that the size is known before the memory is taken.
std::string gunzip(const std::string& name, std::string packed) {
  std::size_t size = 0;
  inflate_all(name, packed,
              [&](std::string_view piece) { kUnpackedLimit.check(size += piece.size(), name); });
  require_memory(static_cast<double>(size), name);
  std::string text;
  text.reserve(size);
  inflate_all(name, packed, [&](std::string_view piece) { text += piece; });
  return text;
}

std::optional<std::string> to_utf8(const char* encoding, std::string bytes) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return {};
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 65'536> piece{};
  char* in = bytes.data();
  for (std::size_t in_left = bytes.size(); in_left > 0;) {
    char* out = piece.data();
    std::size_t out_left = piece.size();
    errno = 0;
    iconv(opened, &in, &in_left, &out, &out_left);
    if (in_left > 0 && errno != E2BIG) return {};
    text.append(piece.data(), out);
  }
  return text;
}

bool is_utf8(std::string_view text) {
  unsigned char any = 0;
  for (const char c : text) any |= static_cast<unsigned char>(c);
  for (std::size_t length = 0; any >= 0x80 && !text.empty(); text.remove_prefix(length)) {
    length = utf8_length(text);
    if (length == 0) return false;
  }
  return true;
}

/// Null for UTF-8. Without a mark, UTF-16 shows in the zero halves of its first two letters.
const char* encoding_of(std::string_view bytes) {
  const auto zeros_at = [&](std::size_t i) {
    return bytes.size() >= 4 && bytes[i] == 0 && bytes[i + 2] == 0 && bytes[1 - i] != 0;
  };
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return "UTF-16BE";
  return is_utf8(bytes) ? nullptr : "WINDOWS-1252";
}

[[noreturn]] void refuse_kind(const std::string& name, std::string_view kind) {
  throw InputError(fmt::format("{} is {}; save the table as CSV in UTF-8", name, kind));
}

}  // namespace

std::string decode_text(const std::string& name, std::string bytes) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kOthers = {{
      {"PK\x03\x04", "a workbook or a zip archive"},
      {"\xD0\xCF\x11\xE0", "an Excel workbook"},
      {"PAR1\x15", "a Parquet file"},
      {"BZh91AY", "packed by bzip2, and only gzip is read"},
      {"\xFD\x37zXZ", "packed by xz, and only gzip is read"},
      {"\x28\xB5\x2F\xFD", "packed by zstd, and only gzip is read"},
      {"\x93NUMPY", "a NumPy array, which is read only as a pool and from a plain file"},
      {"\x89HDF", "an HDF5 file, which is read only as a pool and from a plain file"},
  }};
  if (bytes.starts_with("\x1F\x8B")) bytes = gunzip(name, std::move(bytes));
  for (const auto& [magic, kind] : kOthers) {
    if (bytes.starts_with(magic)) refuse_kind(name, kind);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  if (const char* encoding = encoding_of(bytes)) {
    auto text = to_utf8(encoding, std::move(bytes));
    if (!text) refuse_kind(name, fmt::format("text neither in UTF-8 nor in {}", encoding));
    bytes = std::move(*text);
    if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  }
  if (bytes.find('\0') != std::string::npos) refuse_kind(name, "not plain text");
  return bytes;
}

}  // namespace prospect
