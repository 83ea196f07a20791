#pragma once

#include <functional>
#include <memory>
#include <string>

namespace prospect {

inline bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

/// Unpacks gzip as it comes. Members may follow one another, as bgzip's do, and zeros may follow
/// the last, as on a tape. Both functions throw InputError, naming the file, if it is damaged.
class Inflater {
 public:
  using Sink = std::function<void(std::string_view)>;

  Inflater(std::string name, Sink sink);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  void write(std::string_view packed);
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace prospect
