// Each of prospect's HDF5 files is written whole and atomically, checksummed throughout, and marked
// with its kind and format version. store/layout.hpp names the values that a file may hold.
#pragma once

#include <map>
#include <variant>

#include "prospect/error.hpp"
#include "store/file_kind.hpp"
#include "store/layout.hpp"

namespace prospect {

/// Raise this when an older program would misread a new file, and migrate in read_checkpoint().
constexpr Index kFormatVersion = 2;

/// A Document is the contents of a file, held in memory. Each accessor throws InputError, naming
/// the file and the path, if the value is missing or has another type or shape.
class Document {
 public:
  using Value = std::variant<Index, double, std::string, Array<Index>, Array<double>, Texts>;

  /// read() throws this if HDF5 cannot read the file, or if a checksum fails.
  struct Damaged : InputError {
    using InputError::InputError;
  };

  /// Makes an empty document of this program's format version.
  explicit Document(FileKind kind);

  /// Reads and verifies everything. Throws InputError if the file is damaged, is not prospect's or
  /// is from a later version.
  static Document read(const std::string& path);

  /// Replaces the file atomically. With `keep_previous`, the old one stays as previous_of(path).
  void write(const std::string& path, bool keep_previous = false) const;

  template <class T>
  void set(const Field<T>& field, std::type_identity_t<T> value) {
    values_[field.text] = std::move(value);
  }

  [[nodiscard]] bool has(const Path& path) const { return values_.contains(path.text); }
  [[nodiscard]] const std::map<std::string, Value>& values() const { return values_; }

  /// Returns the file's kind. Throws InputError at a kind that this program does not know.
  [[nodiscard]] FileKind kind() const;

  template <class T>
  [[nodiscard]] const T& get(const Field<T>& field) const {
    const auto found = values_.find(field.text);
    require(found != values_.end() && std::holds_alternative<T>(found->second), field);
    return std::get<T>(found->second);
  }

  /// Returns the value, or `absent` if the file has none.
  template <class T>
  [[nodiscard]] T get_or(const Field<T>& field, std::type_identity_t<T> absent) const {
    return has(field) ? get(field) : absent;
  }

  /// Returns a matrix that must have this shape.
  template <class T>
  [[nodiscard]] const Array<T>& array(const Field<Array<T>>& field, Index rows,
                                      Index columns) const {
    const Array<T>& found = get(field);
    require(found.rows == rows && found.columns == columns, field);
    return found;
  }

  /// Returns a matrix that must have this many columns.
  template <class T>
  [[nodiscard]] const Array<T>& matrix(const Field<Array<T>>& field, Index columns) const {
    return array(field, get(field).rows, columns);
  }

  /// These return a list that must have this size.
  template <class T>
  [[nodiscard]] const std::vector<T>& list(const Field<Array<T>>& field, Index size) const {
    return array(field, size, -1).values;
  }
  [[nodiscard]] const Texts& list(const Field<Texts>& field, Index size) const {
    require(std::ssize(get(field)) == size, field);
    return get(field);
  }

  /// Unless `sound` is true, throws an InputError that blames the value at `path`.
  void require(bool sound, const Path& path) const;

 private:
  Document() = default;

  std::string path_;  ///< The file that was read, as messages print it.
  std::map<std::string, Value> values_;
};

/// Throws InputError if `path` is one of our files of another kind, which a write would destroy.
void check_replaceable(const std::string& path, FileKind kind);

}  // namespace prospect
