#include "store/foreign.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <filesystem>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/hdf5.hpp"

namespace prospect {
namespace {

/// Thrown for a structure whose version this HDF5 library does not know.
struct NewerFormat : std::exception {};

/// Takes ownership of what a call has just opened. If the call failed, this throws NewerFormat
/// if HDF5's error stack blames a version number, and otherwise hdf5::Error.
hdf5::Handle checked_handle(hid_t id) {
  bool newer = false;
  const auto look = [](unsigned /*depth*/, const H5E_error2_t* error, void* found) -> herr_t {
    const std::string_view text = error->desc != nullptr ? error->desc : "";
    if (text.starts_with("bad version number") && text.ends_with("message"))
      *static_cast<bool*>(found) = true;
    return 0;
  };
  if (id < 0) H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, look, &newer);
  if (newer) throw NewerFormat();
  return hdf5::Handle(id);
}

/// Returns the places where HDF5 looks for a source file of a virtual dataset in `path`. See the
/// documentation of H5Pset_virtual.
std::vector<std::filesystem::path> source_candidates(const std::filesystem::path& path,
                                                     const std::filesystem::path& source) {
  if (source == ".") return {path};
  const std::filesystem::path relative = source.is_absolute() ? source.filename() : source;
  std::error_code ignored;
  std::vector all = {source, relative, path.parent_path() / relative,
                     std::filesystem::canonical(path, ignored).parent_path() / relative};
  constexpr std::string_view kOrigin = "${ORIGIN}";
  const char* prefixes = std::getenv("HDF5_VDS_PREFIX");
  for (std::string prefix : split(prefixes != nullptr ? prefixes : "", ':')) {
    if (prefix.starts_with(kOrigin)) prefix.replace(0, kOrigin.size(), path.parent_path() / ".");
    all.push_back(prefix / relative);
  }
  return all;
}

/// Returns "file:dataset" for the first source of a virtual dataset that cannot be found, or "".
std::string find_missing_source(const std::string& path, hid_t data, hid_t access) {
  const hdf5::Handle creation(H5Dget_create_plist(data));
  std::size_t count = 0;
  if (H5Pget_layout(creation) == H5D_VIRTUAL) hdf5::check(H5Pget_virtual_count(creation, &count));
  for (std::size_t i = 0; i < count; ++i) {
    const auto name_by = [&](auto get) {
      std::string name(hdf5::check(get(creation, i, nullptr, 0)), '\0');
      hdf5::check(get(creation, i, name.data(), name.size() + 1));
      return name;
    };
    const std::string source = name_by(H5Pget_virtual_filename);
    const std::string dataset = name_by(H5Pget_virtual_dsetname);
    const auto holds_it = [&](const std::filesystem::path& candidate) {
      try {
        const hdf5::Handle file(H5Fopen(candidate.c_str(), H5F_ACC_RDONLY, access));
        return H5Oexists_by_name(file, dataset.c_str(), H5P_DEFAULT) > 0;
      } catch (const hdf5::Error&) {
        return false;
      }
    };
    // A name with % is a pattern, and the dataset ends where its sources do.
    std::string both = fmt::format("{}:{}", source, dataset);
    if (both.find('%') == std::string::npos &&
        std::ranges::none_of(source_candidates(path, source), holds_it))
      return both;
  }
  return {};
}

}  // namespace

std::optional<ForeignArray> read_dataset(const std::string& path, const std::string& name,
                                         ArraySlice slice) try {
  using hdf5::check;
  using hdf5::Handle;
  const Handle properties = hdf5::file_access();
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties));
  if (check(H5Lexists(file, name.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle data = checked_handle(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  std::array<hsize_t, H5S_MAX_RANK> shape{1, 1};
  const int rank =
      check(H5Sget_simple_extent_dims(Handle(H5Dget_space(data)), shape.data(), nullptr));
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(data)));
  // h5py stores booleans as an enumeration.
  if (rank < 1 || rank > 2 || (kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM)) {
    throw InputError(fmt::format("{}:/{} must be numbers, in one or two dimensions; store it so",
                                 printable(path), printable(name)));
  }
  std::array<hsize_t, 2> start{};
  std::array sizes = {shape[0], shape[1]};
  const std::size_t along = slice.of_columns ? 1 : 0;
  start.at(along) = slice.first;
  sizes.at(along) =
      slice.count(static_cast<Index>(std::min<hsize_t>(shape.at(along), 1ULL << 62U)));
  // Either size may be that of the table's rows.
  const auto [fewer, more] = std::minmax(sizes[0], sizes[1]);
  if (fewer > 0)
    require_room(static_cast<double>(more), static_cast<double>(fewer), printable(path));
  // This precedes the read, which opens the sources in a way that bars opening them again.
  std::string missing = find_missing_source(path, data, properties);
  Matrix values(sizes[0], sizes[1]);
  if (values.size() > 0) {
    const Handle stored(H5Dget_space(data));
    check(
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, start.data(), nullptr, sizes.data(), nullptr));
    check(H5Dread(data, H5T_NATIVE_DOUBLE, Handle(H5Screate_simple(rank, sizes.data(), nullptr)),
                  stored, H5P_DEFAULT, values.data()));
  }
  return ForeignArray{std::move(values), static_cast<Index>(shape[0]), static_cast<Index>(shape[1]),
                      check(H5Aexists(data, "MATLAB_class")) > 0, std::move(missing)};
} catch (const NewerFormat&) {
  throw InputError(fmt::format(
      "{}:/{} is in a newer format than HDF5 {}.{} reads; write it again without h5py's "
      "libver=\"latest\", or build prospect with a newer HDF5",
      printable(path), printable(name), H5_VERS_MAJOR, H5_VERS_MINOR));
} catch (const hdf5::Error&) {
  throw InputError(fmt::format(
      "cannot read {}:/{}; the file is damaged, that is no dataset, or its compression is not gzip",
      printable(path), printable(name)));
}

}  // namespace prospect
