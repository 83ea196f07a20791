// These wrappers give HDF5's C interface ownership, and turn its errors into exceptions.
#pragma once

#include <hdf5.h>

#include <stdexcept>
#include <utility>

namespace prospect::hdf5 {

struct Error : std::runtime_error {
  Error() : std::runtime_error("HDF5 failed") {}
};

/// Returns the result of an HDF5 call, and throws Error if it is negative.
template <class T>
T check(T status) {
  if (status < 0) throw Error();
  return status;
}

/// A Handle owns an HDF5 identifier of any type. Its constructor throws Error at an invalid one.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  /// Closes the object, and throws if that fails. On a full disk it is the close, not the write,
  /// that fails.
  void close() { check(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

/// Returns the access properties for any file. It must be called before any other HDF5 function.
inline Handle file_access() {
  H5dont_atexit();  // The clean-up at exit crashes after a failed close.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // No file is changed in place, so none needs a lock, which cluster file systems often refuse.
  check(H5Pset_file_locking(access, false, true));
  return access;
}

/// Returns the type of fixed-length strings, because checksums do not cover variable-length ones.
inline Handle string_type(std::size_t length) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, length));
  check(H5Tset_strpad(type, H5T_STR_NULLPAD));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

}  // namespace prospect::hdf5
