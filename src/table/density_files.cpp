#include "table/density_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "table/classes.hpp"
#include "table/csv_reader.hpp"

namespace prospect::density {
namespace {

double number_in(std::string_view name, std::string_view cell) {
  if (const auto value = parse_number(cell)) return *value;
  throw InputError(
      fmt::format("{} is {}; give a number", name, cell.empty() ? "empty" : quote(cell)));
}

std::optional<bool> label_in(std::string_view cell) {
  if (const auto y = Classes().classify(cell)) return *y == 1;
  if (parse_number(cell) == -1) return false;
  if (is_missing(cell)) return {};
  throw InputError(fmt::format("y is {}; give 0 or 1, or leave it empty", quote(cell)));
}

/// Reads the named columns of the reader's present row as numbers.
class NumberColumns {
 public:
  NumberColumns(CsvReader& csv, const std::vector<std::string>& names) : csv_(csv) {
    for (const std::string& name : names)
      columns_.push_back(csv.require(name, "which the model needs"));
    const std::string next = fmt::format("x{}", names.size() + 1);
    if (names.empty() || !names[0].starts_with('x') || !csv.find(next)) return;
    throw InputError(
        fmt::format("{} has a column {}, but the model has {} input(s); give it more, as with "
                    "--features, or rename the column",
                    csv.name(), next, names.size()));
  }

  std::vector<double> operator()() const {
    std::vector<double> values;
    for (const Index column : columns_) values.push_back(csv_.required_number(column));
    return values;
  }

 private:
  CsvReader& csv_;
  Rows columns_;
};

}  // namespace

void read_records(const std::string& path, const Reading& reading, Posterior& posterior,
                  Dispatcher& dispatcher) {
  CsvReader csv(path, reading);
  const NumberColumns query(csv, posterior.setup().names.query);
  const NumberColumns x(csv, posterior.setup().names.inputs);
  const Index y = csv.require("y", "the label");
  csv.each_row([&] { posterior.observe({query(), x(), label_in(csv.cell(y))}, dispatcher); });
}

std::vector<Query> read_queries(const std::string& path, const Reading& reading,
                                const Setup& setup) {
  CsvReader csv(path, reading);
  const NumberColumns query(csv, setup.names.query);
  std::vector<Query> all;
  csv.require_rows();
  csv.each_row([&] { setup.check(all.emplace_back(query())); });
  return all;
}

std::vector<double> read_inputs(const std::string& path, const Reading& reading, const Setup& setup,
                                Rows& lines) {
  CsvReader csv(path, reading);
  const NumberColumns x(csv, setup.names.inputs);
  std::vector<double> all;
  csv.require_rows();
  csv.each_row([&] {
    lines.push_back(csv.line());
    for (const double value : x()) {
      if (!(std::abs(all.emplace_back(value)) <= 1e100))
        throw InputError(fmt::format("an input is {}; give a finite number", value));
    }
  });
  return all;
}

Record parse_answer(const Query& query, const std::string& answer, const Setup& setup) {
  const std::vector<std::string> cells = split(answer, ',');
  if (std::ssize(cells) != setup.inputs() + 1) {
    throw InputError(fmt::format("its answer {} is not of the form {},y", quote(answer),
                                 fmt::join(setup.names.inputs, ",")));
  }
  Record record{query, {}, label_in(cells.back())};
  for (Index i = 0; i < setup.inputs(); ++i)
    record.x.push_back(number_in(setup.names.inputs[i], cells[i]));
  return record;
}

}  // namespace prospect::density
