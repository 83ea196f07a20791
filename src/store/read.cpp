#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/hdf5.hpp"
#include "store/paths.hpp"
#include "store/store.hpp"

namespace prospect {
namespace {

using hdf5::check;
using hdf5::Handle;
using Values = std::map<std::string, Document::Value>;

/// Returns the value of an attribute or a dataset. `read(memory type, buffer)` fetches its data.
template <class Read>
Document::Value read_value(const Handle& type, const Handle& space, Read read) {
  std::array<hsize_t, H5S_MAX_RANK> shape{};
  const int rank = check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  const Index count = check(H5Sget_simple_extent_npoints(space));
  if (rank > 2 || (rank == 0 && count != 1)) throw hdf5::Error();

  const auto numbers = [&](auto zero, hid_t memory_type) -> Document::Value {
    Array<decltype(zero)> array{std::vector(count, zero), static_cast<Index>(shape[0]),
                                rank == 2 ? static_cast<Index>(shape[1]) : -1};
    if (count > 0) check(read(memory_type, array.values.data()));
    if (rank == 0) return array.values[0];
    return array;
  };
  if (H5Tget_class(type) == H5T_INTEGER) return numbers(Index{0}, H5T_NATIVE_INT64);
  if (H5Tget_class(type) == H5T_FLOAT) return numbers(0.0, H5T_NATIVE_DOUBLE);
  if (H5Tget_class(type) != H5T_STRING || check(H5Tis_variable_str(type)) > 0) {
    return std::string();  // prospect writes no such type, but a user may have added a note.
  }
  const std::size_t width = H5Tget_size(type);
  std::string padded(width * count, '\0');
  if (count > 0) check(read(type, padded.data()));
  Texts texts;
  for (Index i = 0; i < count; ++i) {
    const std::string text = padded.substr(i * width, width);
    texts.push_back(text.substr(0, text.find('\0')));
  }
  if (rank == 0) return texts[0];
  return texts;
}

template <class Info>
herr_t collect_name(hid_t /*location*/, const char* name, const Info* /*info*/, void* names) {
  static_cast<Texts*>(names)->emplace_back(name);
  return 0;
}

void read_attributes(hid_t group, const std::string& prefix, Values& values) {
  Texts names;
  check(
      H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect_name<H5A_info_t>, &names));
  for (const std::string& name : names) {
    const Handle attribute(H5Aopen(group, name.c_str(), H5P_DEFAULT));
    values[prefix + name] =
        read_value(Handle(H5Aget_type(attribute)), Handle(H5Aget_space(attribute)),
                   [&](hid_t type, void* buffer) { return H5Aread(attribute, type, buffer); });
  }
}

void read_objects(hid_t file, Values& values) {
  Texts names;
  check(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, collect_name<H5L_info_t>, &names));
  for (const std::string& name : names) {
    const Handle object(H5Oopen(file, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object) == H5I_GROUP) {
      read_attributes(object, name + '/', values);
      continue;
    }
    values[name] = read_value(Handle(H5Dget_type(object)), Handle(H5Dget_space(object)),
                              [&](hid_t type, void* buffer) {
                                return H5Dread(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, buffer);
                              });
  }
}

}  // namespace

Document Document::read(const std::string& path) {
  Document document;
  document.path_ = printable(path);
  if (access(path.c_str(), R_OK) != 0) fail_to_read(path);
  try {
    const Handle properties = hdf5::file_access();
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties));
    read_attributes(file, "", document.values_);
    if (!document.has(layout::kFormatVersion) || !document.has(layout::kKind)) {
      throw InputError(fmt::format(
          "{} is an HDF5 file that prospect did not write; give another path", document.path_));
    }
    if (const Index version = document.get(layout::kFormatVersion); version > kFormatVersion) {
      throw InputError(fmt::format(
          "{} has format version {}, and this prospect reads up to {}; use a newer prospect",
          document.path_, version, kFormatVersion));
    }
    read_objects(file, document.values_);
  } catch (const hdf5::Error&) {
    throw Damaged(fmt::format(
        "{} is damaged or is no HDF5 file, and was left as it is; restore a copy, or give another "
        "path",
        document.path_));
  }
  return document;
}

void Document::require(bool sound, const Path& path) const {
  if (sound) return;
  throw InputError(fmt::format(
      "{}: /{} is missing or not as prospect wrote it; restore a copy, or give another path", path_,
      path.text));
}

FileKind Document::kind() const {
  const auto* found = std::ranges::find(kFileKindNames, get(layout::kKind));
  require(found != kFileKindNames.end(), layout::kKind);
  return static_cast<FileKind>(found - kFileKindNames.begin());
}

void check_replaceable(const std::string& path, FileKind kind) {
  Values values;
  try {
    read_attributes(Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::file_access())), "", values);
  } catch (const hdf5::Error&) {
    return;
  }
  const auto* found = values.contains(layout::kFormatVersion.text)
                          ? std::get_if<std::string>(&values[layout::kKind.text])
                          : nullptr;
  if (found == nullptr || *found == name_of(kind)) return;
  throw InputError(fmt::format("{} holds a {}, which would be lost; give another name",
                               printable(path), printable(*found)));
}

}  // namespace prospect
