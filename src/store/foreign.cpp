#include "store/foreign.hpp"

#include <fmt/core.h>

#include <array>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "store/hdf5.hpp"

namespace prospect {

std::optional<Matrix> read_dataset(const std::string& path, const std::string& name) try {
  using hdf5::check;
  using hdf5::Handle;
  const Handle properties = hdf5::file_access();
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, properties));
  if (check(H5Lexists(file, name.c_str(), H5P_DEFAULT)) == 0) return {};
  const Handle data(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  std::array<hsize_t, H5S_MAX_RANK> shape{1, 1};
  const int rank =
      check(H5Sget_simple_extent_dims(Handle(H5Dget_space(data)), shape.data(), nullptr));
  const H5T_class_t kind = H5Tget_class(Handle(H5Dget_type(data)));
  // h5py stores booleans as an enumeration.
  if (rank < 1 || rank > 2 || (kind != H5T_FLOAT && kind != H5T_INTEGER && kind != H5T_ENUM)) {
    throw InputError(fmt::format("{}:/{} must be numbers, in one or two dimensions; store it so",
                                 printable(path), printable(name)));
  }
  // Whether it is stored by rows or by columns is not known yet.
  const auto [fewer, more] = std::minmax(shape[0], shape[1]);
  require_room(static_cast<double>(more), static_cast<double>(fewer), printable(path));
  Matrix values(shape[0], shape[1]);
  if (values.size() > 0)
    check(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
} catch (const hdf5::Error&) {
  throw InputError(fmt::format(
      "cannot read {}:/{}; the file is damaged, that is no dataset, or its compression is not gzip",
      printable(path), printable(name)));
}

}  // namespace prospect
