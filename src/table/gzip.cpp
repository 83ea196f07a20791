#include "table/gzip.hpp"

#include <boost/iostreams/filter/gzip.hpp>
#include <utility>

#include "prospect/error.hpp"

namespace prospect {

namespace io = boost::iostreams;

/// The state doubles as the Boost.Iostreams sink that its decompressor writes to.
struct Inflater::State {
  using char_type = char;
  using category = io::sink_tag;

  std::string name;
  Sink sink;
  io::gzip_decompressor unpacker{io::gzip::default_window_bits, 262'144};
  std::size_t zeros = 0;  ///< The trailing zero bytes that are held back, as they may be padding.

  std::streamsize write(const char* piece, std::streamsize size) const {
    sink({piece, static_cast<std::size_t>(size)});
    return size;
  }

  void unpack(std::string_view packed) { unpacker.write(*this, packed.data(), std::ssize(packed)); }

  [[noreturn]] void refuse() const {
    throw InputError(name + " is a gzip file that is damaged or cut short; copy it again");
  }
};

Inflater::Inflater(std::string name, Sink sink) : state_(std::make_unique<State>()) {
  state_->name = std::move(name);
  state_->sink = std::move(sink);
}

Inflater::~Inflater() = default;

void Inflater::write(std::string_view packed) try {
  const std::string_view body = packed.substr(0, packed.find_last_not_of('\0') + 1);
  if (!body.empty()) {
    state_->unpack(std::string(std::exchange(state_->zeros, 0), '\0'));
    state_->unpack(body);
  }
  state_->zeros += packed.size() - body.size();
} catch (const io::gzip_error&) {
  state_->refuse();
}

void Inflater::close() try {
  // The first few zeros may belong to the last member. The others are read as a bad header.
  state_->unpack(std::string(state_->zeros, '\0'));
  state_->unpacker.close(*state_, std::ios::out);
} catch (const io::gzip_error& error) {
  if (state_->zeros == 0 || error.error() != io::gzip::bad_header) state_->refuse();
}

}  // namespace prospect
