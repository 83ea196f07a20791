#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "base/text.hpp"
#include "prospect/version.hpp"
#include "store/files.hpp"
#include "store/hdf5.hpp"
#include "store/paths.hpp"
#include "store/store.hpp"

namespace prospect {
namespace {

using hdf5::check;
using hdf5::Handle;

/// Writes one value of a Document into a group: a single value as an attribute, and a list or a
/// matrix as a dataset.
class ValueWriter {
 public:
  ValueWriter(hid_t group, std::string name) : group_(group), name_(std::move(name)) {}

  void operator()(Index value) const { attribute(H5T_NATIVE_INT64, &value); }
  void operator()(double value) const { attribute(H5T_NATIVE_DOUBLE, &value); }
  void operator()(const std::string& text) const {
    attribute(hdf5::string_type(std::max<std::size_t>(text.size(), 1)), text.c_str());
  }
  void operator()(const Array<Index>& array) const {
    dataset(H5T_NATIVE_INT64, array.values.data(), array.rows, array.columns);
  }
  void operator()(const Array<double>& array) const {
    dataset(H5T_NATIVE_DOUBLE, array.values.data(), array.rows, array.columns);
  }
  void operator()(const Texts& texts) const {
    std::size_t width = 1;
    for (const std::string& text : texts) width = std::max(width, text.size());
    std::string padded(width * texts.size(), '\0');
    for (std::size_t i = 0; i < texts.size(); ++i) texts[i].copy(&padded[i * width], width);
    dataset(hdf5::string_type(width), padded.data(), std::ssize(texts), -1);
  }

 private:
  void attribute(hid_t type, const void* value) const {
    const Handle space(H5Screate(H5S_SCALAR));
    Handle attribute(H5Acreate2(group_, name_.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
    check(H5Awrite(attribute, type, value));
    attribute.close();
  }

  void dataset(hid_t type, const void* values, Index rows, Index columns) const {
    std::vector<hsize_t> shape{static_cast<hsize_t>(rows)};
    if (columns >= 0) shape.push_back(columns);
    const int rank = static_cast<int>(shape.size());
    const Handle space(H5Screate_simple(rank, shape.data(), nullptr));
    const Handle properties(H5Pcreate(H5P_DATASET_CREATE));
    const bool empty = rows == 0 || columns == 0;
    if (!empty) {  // Only chunks can carry a checksum.
      constexpr Index kChunkValues = Index{1} << 17U;
      shape[0] = std::min(rows, divide_up(kChunkValues, std::max<Index>(columns, 1)));
      check(H5Pset_chunk(properties, rank, shape.data()));
      check(H5Pset_fletcher32(properties));
    }
    Handle data(
        H5Dcreate2(group_, name_.c_str(), type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
    if (!empty) check(H5Dwrite(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    data.close();
  }

  hid_t group_;
  std::string name_;
};

void write_values(const std::string& path, const std::map<std::string, Document::Value>& values) {
  const Handle access = hdf5::file_access();
  // The 1.10 format has checksums on its metadata.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  for (const auto& [name, value] : values) {
    std::vector<std::string> parts = split(name, '/');
    const std::string leaf = parts.back();
    parts.pop_back();
    std::string group = "/";
    for (const std::string& part : parts) {
      group += part + '/';
      if (check(H5Lexists(file, group.c_str(), H5P_DEFAULT)) == 0) {
        Handle(H5Gcreate2(file, group.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)).close();
      }
    }
    Handle parent(H5Gopen2(file, group.c_str(), H5P_DEFAULT));
    std::visit(ValueWriter(parent, leaf), value);
    parent.close();
  }
  file.close();
}

}  // namespace

Document::Document(FileKind kind) {
  set(layout::kFormatVersion, kFormatVersion);
  set(layout::kKind, std::string(name_of(kind)));
  set(layout::kProspectVersion, std::string(version()));
}

void Document::write(const std::string& path, bool keep_previous) const {
  Replacement replacement(path);
  errno = 0;
  try {
    write_values(replacement.draft(), values_);
  } catch (const hdf5::Error& error) {
    throw std::runtime_error(fmt::format("cannot write {}: {}; what it held before is unchanged",
                                         printable(path),
                                         errno != 0 ? errno_text() : error.what()));
  }
  replacement.commit(keep_previous);
}

}  // namespace prospect
