// Serialises values for messages between ranks that run the same program. The bytes are never
// written to a file, so the format has no version.
//
// A type can be sent if it is trivially copyable, a string, a vector, an optional, an Eigen matrix,
// a Shared value, or lists its members:
//
//   void fields(auto& archive) { archive(mean, variance); }
#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "base/basics.hpp"
#include "base/matrix.hpp"

namespace prospect {

using Bytes = std::vector<std::byte>;

/// The master's record of the Shared values that its workers hold, by number.
struct SentValues {
  std::map<std::weak_ptr<const void>, Index, std::owner_less<>> numbers;
  Index count = 0;  ///< The last number given out. Number 0 stands for a null pointer.
};

/// A worker's copies of the Shared values, by the master's numbers.
using ReceivedValues = std::map<Index, Shared<void>>;

/// The traversal of a value that Packer and Unpacker have in common. `Self` copies the raw bytes.
template <class Self>
class Archive {
 public:
  template <class... T>
  void operator()(T&... values) {
    (visit(values), ...);
  }

 private:
  Self& self() { return static_cast<Self&>(*this); }

  template <class T>
  void visit(Shared<T>& value) {
    self().shared(value);
  }

  template <class T>
  void visit(std::optional<T>& value) {
    bool present = value.has_value();
    visit(present);
    if (present) visit(value ? *value : value.emplace());
  }

  template <class T>
  void visit(T& value) {
    if constexpr (requires { value.fields(self()); }) {
      value.fields(self());
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      self().raw(&value, sizeof value);
    } else if constexpr (requires { value.cols(); }) {
      Index rows = value.rows();
      Index cols = value.cols();
      (*this)(rows, cols);
      if constexpr (Self::kUnpacking) value.resize(rows, cols);
      self().raw(value.data(), sizeof *value.data() * rows * cols);
    } else {
      std::size_t size = value.size();
      visit(size);
      if constexpr (Self::kUnpacking) value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        self().raw(value.data(), sizeof *value.data() * size);
      } else {
        for (auto& element : value) visit(element);
      }
    }
  }
};

/// Writes values as bytes. A Shared value that is in `sent` already is written as its number only.
class Packer : public Archive<Packer> {
 public:
  static constexpr bool kUnpacking = false;

  explicit Packer(SentValues& sent) : sent_(sent) {}

  /// Appends a value. The traversal takes mutable references because unpacking needs them, but
  /// packing changes nothing.
  template <class T>
  void put(const T& value) {
    (*this)(const_cast<T&>(value));
  }

  Bytes take() { return std::move(bytes_); }

  void raw(const void* data, std::size_t size) {
    if (size == 0) return;
    bytes_.resize(bytes_.size() + size);
    std::memcpy(&bytes_[bytes_.size() - size], data, size);
  }

  template <class T>
  void shared(const Shared<T>& value) {
    if (!value) return put(Index{0});
    const auto [entry, is_new] = sent_.numbers.try_emplace(value, sent_.count + 1);
    put(entry->second);
    if (is_new) {
      ++sent_.count;
      put(*value);
    }
  }

 private:
  SentValues& sent_;
  Bytes bytes_;
};

/// Reads values in the order in which a Packer wrote them, and keeps the Shared ones in `received`.
/// It throws std::logic_error if the bytes end early.
class Unpacker : public Archive<Unpacker> {
 public:
  static constexpr bool kUnpacking = true;

  Unpacker(std::span<const std::byte> bytes, ReceivedValues& received)
      : bytes_(bytes), received_(received) {}

  template <class T>
  T get() {
    T value{};
    (*this)(value);
    return value;
  }

  void raw(void* data, std::size_t size) {
    if (size > bytes_.size()) throw std::logic_error("a message between ranks ended early");
    if (size > 0) std::memcpy(data, bytes_.data(), size);
    bytes_ = bytes_.subspan(size);
  }

  template <class T>
  void shared(Shared<T>& value) {
    const auto number = get<Index>();
    if (number == 0) return value.reset();
    if (!received_.contains(number)) {
      if constexpr (std::is_same_v<T, MappedMatrix>) {
        received_[number] = freeze(get<Matrix>());
      } else {
        received_[number] = share(get<T>());
      }
    }
    value = std::static_pointer_cast<const T>(received_[number]);
  }

 private:
  std::span<const std::byte> bytes_;
  ReceivedValues& received_;
};

/// Returns a value as bytes for unpack() to read. They include any Shared values in full.
template <class T>
Bytes pack(const T& value) {
  SentValues none;
  Packer packer(none);
  packer.put(value);
  return packer.take();
}

template <class T>
T unpack(std::span<const std::byte> bytes) {
  ReceivedValues none;
  return Unpacker(bytes, none).get<T>();
}

}  // namespace prospect
