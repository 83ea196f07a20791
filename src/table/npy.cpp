// The file is "\x93NUMPY", a version, the header's length, a Python dictionary and then the values.
#include "table/npy.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";
constexpr char kOwnOrder = std::endian::native == std::endian::little ? '<' : '>';

using Decoder = double (*)(const char*);

template <class T>
double decode(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

/// Decodes an IEEE 754 half, which has 1 bit of sign, 5 of exponent and 10 of fraction.
double decode_half(const char* bytes) {
  const auto bits = static_cast<int>(decode<std::uint16_t>(bytes));
  const int exponent = bits / 1024 % 32;
  const int fraction = bits % 1024;
  if (exponent == 31 && fraction > 0) return std::nan("");
  const double size =
      exponent == 31 ? HUGE_VAL
                     : std::ldexp(fraction + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
  return bits >= 32768 ? -size : size;
}

Decoder decoder_for(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, Decoder>, 12> kTypes = {
      {{"f8", decode<double>},
       {"f4", decode<float>},
       {"f2", decode_half},
       {"i8", decode<std::int64_t>},
       {"i4", decode<std::int32_t>},
       {"i2", decode<std::int16_t>},
       {"i1", decode<std::int8_t>},
       {"u8", decode<std::uint64_t>},
       {"u4", decode<std::uint32_t>},
       {"u2", decode<std::uint16_t>},
       {"u1", decode<std::uint8_t>},
       {"b1", decode<std::uint8_t>}}};
  const auto* found = std::ranges::find(kTypes, type, &decltype(kTypes)::value_type::first);
  return found != kTypes.end() ? found->second : nullptr;
}

/// Returns what follows `key` and its colon in the dictionary.
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', std::min(header.find(key), header.size()));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

/// How the header says that the values are stored.
struct Layout {
  Decoder decoder;
  Index width;   ///< The number of bytes in a value.
  bool swapped;  ///< The byte order is not this machine's.
  bool by_columns;
  Index rows;
  Index cols;
};

Layout read_layout(std::istream& file, const std::string& name, double file_size) {
  const auto damaged = [&] {
    return InputError(
        fmt::format("{} is cut short or is no .npy file; save it again with numpy.save", name));
  };
  std::string start(kNpyMagic.size() + 2, '\0');
  if (!file.read(start.data(), std::ssize(start)) || !start.starts_with(kNpyMagic)) throw damaged();
  Index length = 0;
  for (int i = 0; i < (start[kNpyMagic.size()] == 1 ? 2 : 4); ++i)
    length += Index{file.get()} * (Index{1} << (8 * i));
  if (!file || static_cast<double>(length) > file_size) throw damaged();
  std::string header(length, '\0');
  if (!file.read(header.data(), length)) throw damaged();

  const std::string_view type = entry(header, "descr");
  const std::string_view shape = entry(header, "shape");
  const std::string_view order = entry(header, "fortran_order");
  if (type.size() < 5 || !shape.starts_with('(') ||
      !(order.starts_with("True") || order.starts_with("False")))
    throw damaged();
  const Decoder decoder = type[4] == type[0] ? decoder_for(type.substr(2, 2)) : nullptr;
  if (decoder == nullptr) {
    throw InputError(
        fmt::format("{} holds no plain numbers; save array.astype(float), or a CSV file", name));
  }
  std::vector<double> sizes;
  for (std::string size : split(shape.substr(1, shape.find(')') - 1), ',')) {
    if (size.ends_with('L')) size.pop_back();  // Python 2 ends a long integer with L.
    if (!size.empty()) sizes.push_back(parse_number(size).value_or(-1));
  }
  if (sizes.empty() || sizes.size() > 2) {
    throw InputError(
        fmt::format("{} has {} dimensions; reshape it to rows x features", name, sizes.size()));
  }
  sizes.resize(2, 1);
  const Index width = type[3] - '0';
  const double left = file_size - static_cast<double>(file.tellg());
  if (!(sizes[0] >= 0 && sizes[1] >= 0 && sizes[0] + sizes[1] < 1e15 &&
        sizes[0] * sizes[1] * static_cast<double>(width) == left))
    throw damaged();

  return {decoder,
          width,
          type[1] == (kOwnOrder == '<' ? '>' : '<'),
          order.starts_with("True"),
          static_cast<Index>(sizes[0]),
          static_cast<Index>(sizes[1])};
}

}  // namespace

bool is_npy(const std::string& path) { return peek_file(path, kNpyMagic.size()) == kNpyMagic; }

Matrix read_npy(const std::string& path, ArraySlice rows) {
  std::ifstream file(path, std::ios::binary);
  std::error_code ignored;
  const Layout layout = read_layout(file, printable(path),
                                    static_cast<double>(std::filesystem::file_size(path, ignored)));
  const Index count = rows.count(layout.rows);
  require_room(static_cast<double>(count), static_cast<double>(layout.cols), printable(path));
  Matrix values(count, layout.cols);

  constexpr Index kPiece = 8192;
  const Index width = layout.width;
  const std::streampos start = file.tellg();
  std::vector<char> bytes(kPiece * width);
  // Reads `size` stored values from number `first` on, to every `stride`-th place from `out`.
  const auto read_run = [&](Index first, Index size, double* out, Index stride) {
    file.seekg(start + first * width);
    for (Index i = 0; i < size; ++i) {
      if (i % kPiece == 0 && !file.read(bytes.data(), std::min(kPiece, size - i) * width))
        throw InputError(fmt::format("cannot read all of {}; copy it again", printable(path)));
      char* value = &bytes[i % kPiece * width];
      if (layout.swapped) std::reverse(value, value + width);
      out[i * stride] = layout.decoder(value);
    }
  };
  if (!layout.by_columns) read_run(rows.first * layout.cols, values.size(), values.data(), 1);
  for (Index j = 0; j < layout.cols && layout.by_columns && count > 0; ++j)
    read_run(j * layout.rows + rows.first, count, &values(0, j), layout.cols);
  return values;
}

void write_npy(const std::string& path, const MatrixView& values, bool as_list) {
  std::string header =
      fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({},{}), }}", kOwnOrder,
                  values.rows(), as_list ? "" : fmt::format(" {}", values.cols()));
  header.resize(117, ' ');  // The values then start at byte 128.
  header = std::string(kNpyMagic) + std::string{1, 0, 118, 0} + header + '\n';
  write_file(
      path,
      {header, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)}});
}

}  // namespace prospect
