#include "table/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/locale/encoding.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/gzip.hpp"
#include "table/workbook.hpp"

namespace prospect {
namespace {

/// Returns the unpacked bytes. A first pass only counts them, so that their size is checked before
/// the memory is taken.
std::string gunzip(const std::string& name, std::string_view packed) {
  std::size_t size = 0;
  const auto inflate_all = [&](Inflater::Sink sink) {
    Inflater inflater(name, std::move(sink));
    inflater.write(packed);
    inflater.close();
  };
  inflate_all([&](std::string_view piece) { kUnpackedLimit.check(size += piece.size(), name); });
  require_memory(static_cast<double>(size), name);
  std::string text;
  text.reserve(size);
  inflate_all([&](std::string_view piece) { text += piece; });
  return text;
}

std::string to_utf8(const std::string& name, const std::string& bytes,
                    const std::string& encoding) {
  namespace conv = boost::locale::conv;
  try {
    return conv::between(bytes, "UTF-8", encoding, conv::stop);
  } catch (const conv::invalid_charset_error&) {
    throw InputError(fmt::format(
        "--encoding is {}; give a name that `iconv -l` lists, such as ISO-8859-2 or SHIFT_JIS",
        quote(encoding)));
  } catch (const conv::conversion_error&) {
    throw InputError(fmt::format(
        "{} cannot be read as {}; save it as UTF-8, or name its encoding with --encoding", name,
        printable(encoding)));
  }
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

/// Guesses the encoding, and returns an empty name for UTF-8. Without a byte-order mark, UTF-16 is
/// recognised by the zero bytes in its first two characters.
std::string encoding_of(std::string_view bytes) {
  const auto zeros_at = [&](std::size_t i) {
    return bytes.size() >= 4 && bytes[i] == 0 && bytes[i + 2] == 0 && bytes[1 - i] != 0;
  };
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return "UTF-16BE";
  return is_utf8(bytes) ? "" : "WINDOWS-1252";
}

[[noreturn]] void refuse_kind(const std::string& name, std::string_view kind) {
  throw InputError(fmt::format("{} is {}; save the table as CSV in UTF-8", name, kind));
}

}  // namespace

std::string decode_text(const std::string& name, std::string bytes, const Reading& reading) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kOthers = {{
      {"\xD0\xCF\x11\xE0", "an Excel workbook in the old .xls format, or one with a password"},
      {"PAR1\x15", "a Parquet file"},
      {"BZh91AY", "packed by bzip2, and only gzip is read"},
      {"\xFD\x37zXZ", "packed by xz, and only gzip is read"},
      {"\x28\xB5\x2F\xFD", "packed by zstd, and only gzip is read"},
      {"\x93NUMPY", "a NumPy array, which is read only as a pool and from a plain file"},
      {"\x89HDF", "an HDF5 file, which is read only as a pool and from a plain file"},
  }};
  if (is_gzip(bytes)) bytes = gunzip(name, bytes);
  if (is_workbook(bytes)) return read_workbook(name, bytes).csv;
  for (const auto& [magic, kind] : kOthers) {
    if (bytes.starts_with(magic)) refuse_kind(name, kind);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  const std::string encoding = reading.encoding.empty() ? encoding_of(bytes) : reading.encoding;
  if (!encoding.empty()) {
    bytes = to_utf8(name, bytes, encoding);
    if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  }
  if (bytes.find('\0') != std::string::npos) refuse_kind(name, "not plain text");
  return bytes;
}

}  // namespace prospect
