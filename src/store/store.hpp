// prospect's HDF5 files. Each is written whole and atomically, checksummed throughout, and marked
// with its kind and format version. docs/formats.md gives the layouts.
#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "base/basics.hpp"
#include "prospect/error.hpp"
#include "store/file_kind.hpp"

namespace prospect {

/// Raise it when an older program would misread a new file, and migrate in Document::read().
constexpr Index kFormatVersion = 2;

/// A dataset: a list, or with `columns` set a row-major matrix.
template <class T>
struct Array {
  std::vector<T> values;
  Index rows = std::ssize(values);
  Index columns = -1;

  [[nodiscard]] const T* row(Index i) const { return values.data() + i * columns; }
  bool operator==(const Array&) const = default;
};

using Texts = std::vector<std::string>;

/// The contents of a file, by path. Single values are attributes, the others datasets.
class Document {
 public:
  using Value = std::variant<Index, double, std::string, Array<Index>, Array<double>, Texts>;

  /// What read() throws at a file that HDF5 cannot read or whose checksums fail.
  struct Damaged : InputError {
    using InputError::InputError;
  };

  /// An empty document of this program's format version.
  explicit Document(FileKind kind);

  /// Reads and verifies everything. Throws InputError if the file is damaged, is not prospect's or
  /// is from a later version.
  static Document read(const std::string& path);

  void write(const std::string& path, bool keep_previous = false) const;

  void set(const std::string& name, Value value) { values_[name] = std::move(value); }
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] const std::map<std::string, Value>& values() const { return values_; }

  /// Throws InputError at a kind that this program does not know.
  [[nodiscard]] FileKind kind() const;

  template <class T>
  [[nodiscard]] const T& get(const std::string& name) const {
    const auto found = values_.find(name);
    require(found != values_.end() && std::holds_alternative<T>(found->second), name);
    return std::get<T>(found->second);
  }

  /// A list or matrix that must have this shape.
  template <class T>
  [[nodiscard]] const Array<T>& array(const std::string& name, Index rows,
                                      Index columns = -1) const {
    const auto& found = get<Array<T>>(name);
    require(found.rows == rows && found.columns == columns, name);
    return found;
  }

  /// A matrix that must have this many columns.
  template <class T>
  [[nodiscard]] const Array<T>& matrix(const std::string& name, Index columns) const {
    return array<T>(name, get<Array<T>>(name).rows, columns);
  }

  /// Unless `sound`, throws InputError that the file's `name` is not as it should be.
  void require(bool sound, const std::string& name) const;

 private:
  Document() = default;

  std::string path_;
  std::map<std::string, Value> values_;
};

/// Throws InputError if `path` is one of our files of another kind, which a write would destroy.
void check_replaceable(const std::string& path, FileKind kind);

}  // namespace prospect
