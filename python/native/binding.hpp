// What the files of the module share. python/prospect/_native.pyi lists all that it exports.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "cli/command.hpp"
#include "native/call_monitor.hpp"
#include "parallel/execution.hpp"
#include "prospect/model.hpp"
#include "table/held_tables.hpp"

namespace prospect::python {

namespace nb = nanobind;

/// The arguments of one call: its operand, its options as the command line spells them, and the
/// tables in memory that those name.
struct Request {
  std::string operand;
  std::map<std::string, std::vector<std::string>> options;
  std::shared_ptr<HeldTables> tables = std::make_shared<HeldTables>();
};

/// Returns work(), which runs without the GIL.
template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Returns work(context), where the context is the one that a command would get for the request.
/// The work runs without the GIL, and its notes and progress go to the monitor.
template <class Work>
auto as_command(const Request& request, CallMonitor& monitor, const Work& work) {
  return without_gil([&] {
    const Runtime runtime = monitor.runtime();
    const Arguments arguments("", {request.operand}, request.options, request.tables);
    Execution execution(runtime);
    Console console(runtime.notes);
    return work(Context{arguments, execution.dispatcher(), console});
  });
}

/// Returns a NumPy array that owns the values. With `columns` it is a matrix.
template <class T>
nb::object to_numpy(std::vector<T> values, std::optional<Index> columns = {}) {
  auto owned = std::make_unique<std::vector<T>>(std::move(values));
  owned->reserve(1);  // NumPy wants an address even for no values.
  std::vector<std::size_t> shape = {owned->size()};
  if (columns)
    shape = {owned->size() / std::max<Index>(*columns, 1), static_cast<std::size_t>(*columns)};
  T* const data = owned->data();
  const nb::capsule owner(owned.release(),
                          [](void* held) noexcept { delete static_cast<std::vector<T>*>(held); });
  return nb::cast(nb::ndarray<nb::numpy, T>(data, shape.size(), shape.data(), owner));
}

/// Returns the arrays of the predictions, by name.
nb::dict to_dict(Predictions predictions);

/// Each of these defines a part of the module.
void bind_requests(nb::module_& module);
void bind_campaign(nb::module_& module);
void bind_model(nb::module_& module);
void bind_study(nb::module_& module);

}  // namespace prospect::python
