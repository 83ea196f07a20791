// The bindings of Request, which turn Python's arrays and DataFrames into HeldTables.
#include "base/limits.hpp"
#include "base/text.hpp"
#include "native/binding.hpp"
#include "table/csv_writer.hpp"

namespace prospect::python {
namespace {

template <class T>
using NumberMatrix = nb::ndarray<const T, nb::ndim<2>, nb::device::cpu>;
using NumberColumn = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
using FrameColumn = std::variant<NumberColumn, std::vector<std::string>>;

/// Adds an array to the request. It is read where it lies, in any order and with any strides. The
/// one copy that is made becomes the engine's own, and is scaled in place.
template <class T>
void hold_array(Request& request, const std::string& name, const NumberMatrix<T>& array) {
  request.tables->arrays[name] = [array, name]() -> Matrix {
    const auto rows = static_cast<Index>(array.shape(0));
    const auto columns = static_cast<Index>(array.shape(1));
    require_room(static_cast<double>(rows), static_cast<double>(columns), name);
    return Matrix::NullaryExpr(rows, columns, [view = array.view()](Index row, Index column) {
      return static_cast<double>(view(row, column));
    });
  };
}

void write_cell(const FrameColumn& column, Index row, CsvWriter& csv) {
  if (const auto* numbers = std::get_if<NumberColumn>(&column)) {
    if (std::cmp_greater_equal(row, numbers->shape(0))) throw InputError("a column is too short");
    csv << (*numbers)(row);
    return;
  }
  const std::string& text = std::get<std::vector<std::string>>(column).at(row);
  csv.verbatim(text.find('\0') == std::string::npos ? text : printable(text));
}

/// Adds a DataFrame to the request as CSV text, so that the program's own rules decide what each
/// column is. The columns in `categorical` hold categories even if their cells are numbers.
void hold_frame(Request& request, const std::string& name, Index rows,
                const std::vector<std::string>& names, const std::vector<FrameColumn>& columns,
                const Rows& categorical) {
  const nb::gil_scoped_release released;
  CsvWriter csv;
  for (Index row = 0; row < rows; ++row) {
    for (const FrameColumn& column : columns) write_cell(column, row, csv);
    csv.end_row();
  }
  request.tables->frames[name] = {{.names = names, .nominal = categorical, .exact = true},
                                  csv.take()};
}

}  // namespace

void bind_requests(nb::module_& module) {
  nb::class_<Request>(module, "Request")
      .def(nb::init<>())
      .def_rw("operand", &Request::operand)
      .def("set",
           [](Request& request, const std::string& option, std::vector<std::string> values) {
             request.options[option] = std::move(values);
           })
      .def("hold_array", &hold_array<double>, nb::arg(), nb::arg().noconvert())
      .def("hold_array", &hold_array<float>, nb::arg(), nb::arg().noconvert())
      .def("hold_frame", &hold_frame);
}

}  // namespace prospect::python
