#include "table/arrays.hpp"

#include <fmt/format.h>

#include <span>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"
#include "store/foreign.hpp"
#include "store/matrices.hpp"
#include "store/store.hpp"
#include "table/file_names.hpp"
#include "table/held_tables.hpp"
#include "table/npy.hpp"

namespace prospect {
namespace {

/// Returns a dataset of an HDF5 file, if there is one. Throws InputError if it is virtual and a
/// source is missing, except under rules 1.
std::optional<ForeignArray> find_array(const std::string& path, const std::string& dataset,
                                       const Reading& reading, ArraySlice slice = {}) {
  std::optional<ForeignArray> array = read_dataset(path, dataset, slice);
  if (!array || array->missing_source.empty() || reading.rules == 1) return array;
  throw InputError(
      fmt::format("{}:/{} is a virtual dataset whose source {} cannot be read; copy that file too, "
                  "into the same folder",
                  printable(path), dataset, printable(array->missing_source)));
}

ForeignArray read_array(const std::string& path, const std::string& dataset, const Reading& reading,
                        ArraySlice slice = {}) {
  if (const auto copy = held_array(path, reading)) return {(*copy)()};
  if (is_npy(path)) return {read_npy(path, slice)};
  if (auto array = find_array(path, dataset, reading, slice)) return std::move(*array);
  throw InputError(fmt::format("{} has no dataset /{}; store the array under that name",
                               printable(path), printable(dataset)));
}

/// Returns whether an HDF5 file holds the features column by column, and notes it if so.
bool is_transposed(const std::string& path, const Reading& reading, const Notes& notes) {
  const ForeignArray stored = read_array(path, layout::kFeatures.text, reading, {.most = 0});
  const auto labels = find_array(path, layout::kLabels.text, reading, {.most = 0});
  if (labels && stored.rows != stored.columns) {
    if (std::max(labels->rows, labels->columns) != stored.columns) return false;
    notes(printable(path) +
          ":/features is stored column by column, as its labels show, and is transposed");
    return true;
  }
  if (!stored.from_matlab || reading.rules == 1) return false;
  notes(fmt::format("{}:/features is read as MATLAB shows it, with {} rows of {} features",
                    printable(path), stored.columns, stored.rows));
  return true;
}

std::vector<std::string> label_texts(const Matrix& labels, const std::string& file,
                                     const Table& pool) {
  if (labels.size() != pool.rows() || std::min(labels.rows(), labels.cols()) != 1) {
    throw InputError(fmt::format(
        "{} has {} x {} labels, but {} has {} rows; give one for each row, NaN where unknown", file,
        labels.rows(), labels.cols(), pool.name, pool.rows()));
  }
  std::vector<std::string> texts;
  texts.reserve(labels.size());
  for (const double label : labels.reshaped())
    texts.push_back(std::isnan(label) ? "" : fmt::format("{}", label + 0.0));
  return texts;
}

Index column_named(const Table& table, const std::string& name, std::string_view option) {
  const auto found = std::ranges::find(table.columns, lowercase(name), &Column::name);
  if (found != table.columns.end()) return found - table.columns.begin();
  throw InputError(fmt::format("{} has no column {} ({}); an array's columns are x1 to x{}",
                               table.name, quote(name), option, table.columns.size()));
}

/// Takes out the columns that the options give another use.
void assign_columns(Table& table, const TableOptions& options) {
  Rows kept = options.keep_all ? consecutive(table.features.cols()) : Rows();
  if (options.weight_column && !options.keep_all)
    kept.push_back(column_named(table, *options.weight_column, "--weight-column"));
  for (const std::string& name : options.keep) {
    if (!options.keep_all) kept.push_back(column_named(table, name, options.keep_option));
  }
  for (const Index column : kept) table.kept_names.push_back(table.columns[column].name);
  for (Index row = 0; row < table.rows() && !kept.empty(); ++row) {
    for (const Index column : kept) table.kept.add(fmt::format("{}", table.features(row, column)));
  }

  Rows others;
  if (options.weight_column)
    others.push_back(column_named(table, *options.weight_column, "--weight-column"));
  for (const std::string& name : options.ignore)
    others.push_back(column_named(table, name, "--ignore"));
  const auto take = [&](const std::string& name, std::string_view option) {
    return label_texts(table.features.col(others.emplace_back(column_named(table, name, option))),
                       table.name, table);
  };
  if (options.id_column) {
    table.ids = take(*options.id_column, "--id-column");
    if ((table.features.col(others.back()).array().abs() > 0x1p53).any()) {
      throw InputError(
          table.name +
          ": ids above 2^53 lose digits in an array; leave them out with --ignore and use `row`");
    }
  }
  if (options.label_column && !options.labels_elsewhere)
    table.labels = take(*options.label_column, "--label-column");
  if (others.empty()) return;
  const Rows features = without(consecutive(table.features.cols()), others);
  table.features = table.features(kAll, features).eval();
  for (std::size_t i = 0; i < features.size(); ++i) table.columns[i] = table.columns[features[i]];
  table.columns.resize(features.size());
}

void check_values(const Table& table, bool impute) {
  if (table.features.size() == 0) {
    throw InputError(fmt::format("{} has {} rows of {} features; it needs at least one of each",
                                 table.name, table.rows(), table.features.cols()));
  }
  const std::span<const double> values = span_of(table.features);
  const auto is_bad = [&](double x) { return std::isnan(x) ? !impute : std::abs(x) > 1e100; };
  const Index bad = std::ranges::find_if(values, is_bad) - values.begin();
  if (bad == std::ssize(values)) return;
  throw InputError(
      fmt::format("{}: column {} is {}; features must be finite and at most 1e100 in size; correct "
                  "it, or leave the column out with --ignore",
                  table.place(bad / table.features.cols()),
                  table.columns[bad % table.features.cols()].name, values[bad]));
}

}  // namespace

bool names_array_file(const std::string& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".npy" || extension == ".h5" || extension == ".hdf5";
}

bool is_array_file(const std::string& path, const Reading& reading) {
  if (held_array(path, reading)) return true;
  if (held_frame(path, reading)) return false;
  // HDF5's signature may come after a block of the user's own, as in MATLAB's files.
  const std::string start = peek_file(path, 8192 + 4);
  for (std::size_t at = 0; at < start.size(); at = std::max<std::size_t>(512, 2 * at)) {
    if (start.substr(at, 4) == "\x89HDF") return true;
  }
  return is_npy(path);
}

Table read_array_table(const std::string& path, const TableOptions& options, const Notes& notes,
                       std::optional<ArraySlice> some) {
  Table table;
  table.name = printable(path);
  table.is_array = true;
  if (!options.categorical.empty())
    throw InputError(
        table.name +
        " is an array; --categorical is for a table with named columns, such as a CSV file");
  ArraySlice slice = some.value_or(ArraySlice());
  const bool only_features = held_array(path, options.reading) || is_npy(path);
  slice.of_columns = !only_features && is_transposed(path, options.reading, notes);
  table.features = read_array(path, layout::kFeatures.text, options.reading, slice).values;
  if (slice.of_columns) table.features.transposeInPlace();
  table.first_row = slice.first;
  if (slice.first > 0 && table.features.rows() == 0) return table;
  const auto labels = only_features || some
                          ? std::nullopt
                          : find_array(path, layout::kLabels.text, options.reading);
  kRowLimit.check(table.features.rows(), table.name);
  kFeatureLimit.check(table.features.cols(), table.name);
  table.labels.resize(table.features.rows());
  if (labels) table.labels = label_texts(labels->values, table.name + ":/labels", table);
  for (Index i = 1; i <= table.features.cols(); ++i)
    table.columns.push_back({fmt::format("x{}", i)});
  assign_columns(table, options);
  check_values(table, options.impute);
  if (!labels && !options.labels_elsewhere && !options.label_column) {
    notes(table.name + " holds no labels, so no row is labelled; give them with --labels");
  }
  return table;
}

LabelCells read_array_labels(const std::string& path, const Table& pool, const Reading& reading) {
  Table labelled;
  labelled.name = printable(path);
  labelled.labels =
      label_texts(read_array(path, layout::kLabels.text, reading).values, labelled.name, pool);
  return labels_of(labelled);
}

void write_array_table(const Table& table, const std::string& path,
                       const std::string& labels_path) {
  std::vector<double> labels;
  labels.reserve(table.rows());
  for (const std::string& label : table.labels)
    labels.push_back(parse_number(label).value_or(std::nan("")));
  const Matrix& features = table.features;
  if (lowercase_extension(path) == ".npy") {
    write_npy(path, features);
    return write_npy(labels_path, Eigen::Map<const Matrix>(labels.data(), table.rows(), 1), true);
  }
  Document document(FileKind::kTable);
  document.set(layout::kFeatures, to_array(features));
  document.set(layout::kLabels, {std::move(labels)});
  check_replaceable(path, document.kind());
  document.write(path);
}

}  // namespace prospect
