#include "table/saved_model.hpp"

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/option_values.hpp"
#include "base/text.hpp"
#include "parallel/execution.hpp"
#include "store/snapshot.hpp"
#include "store/whole_model.hpp"

namespace prospect {
namespace {

/// The names that a saved model gives the kinds of column, in the order of Column::Kind.
constexpr std::array<std::string_view, 6> kColumnKinds = {"number", "bits", "category",
                                                          "amount", "date", "time"};

/// Calls visit(field, member) for each list that holds one plain member of the columns.
void each_column_list(auto visit) {
  visit(layout::encoding::kNames, &Column::name);
  visit(layout::encoding::kWidths, &Column::width);
  visit(layout::encoding::kFills, &Column::fill);
  visit(layout::encoding::kHasGaps, &Column::has_gaps);
  visit(layout::encoding::kMatchCase, &Column::match_case);
  visit(layout::encoding::kUnits, &Column::unit);
  visit(layout::encoding::kDecimalMarks, &Column::decimal_mark);
  visit(layout::encoding::kDateOrders, &Column::date_order);
}

void store_encoding(const Table& pool, Document& document) {
  each_column_list([&]<class T>(const auto& field, T Column::*member) {
    using Stored = std::conditional_t<std::is_integral_v<T> || std::is_enum_v<T>, Index, T>;
    std::vector<Stored> values;
    for (const Column& column : pool.columns) values.push_back(static_cast<Stored>(column.*member));
    document.set(field, {values});
  });
  Texts kinds;
  Texts levels;
  Rows counts;
  for (const Column& column : pool.columns) {
    kinds.emplace_back(kColumnKinds.at(static_cast<std::size_t>(column.kind)));
    counts.push_back(std::ssize(column.levels));
    std::ranges::copy(column.levels, std::back_inserter(levels));
  }
  document.set(layout::encoding::kKinds, kinds);
  document.set(layout::encoding::kLevels, levels);
  document.set(layout::encoding::kLevelCounts, {counts});
  document.set(layout::encoding::kLabelColumn, pool.label_name);
  document.set(layout::encoding::kIsArray, pool.is_array ? 1 : 0);
  document.set(layout::encoding::kHeaderlessWidth, pool.headerless_width);
  document.set(layout::kReadingRules, pool.reading.rules);
  document.set(layout::kSource, pool.name);
}

Table load_encoding(const Document& document) {
  Table pool;
  const Index size = std::ssize(document.get(layout::encoding::kNames));
  pool.columns.resize(size);
  each_column_list([&]<class T>(const auto& field, T Column::*member) {
    const auto& values = document.list(field, size);
    for (Index i = 0; i < size; ++i) pool.columns[i].*member = static_cast<T>(values[i]);
  });
  std::span<const std::string> levels = document.get(layout::encoding::kLevels);
  for (Index i = 0; i < size; ++i) {
    Column& column = pool.columns[i];
    column.kind = one_of<Column::Kind>("model", document.list(layout::encoding::kKinds, size)[i],
                                       kColumnKinds);
    const Index count = document.list(layout::encoding::kLevelCounts, size)[i];
    document.require(count >= 0 && count <= std::ssize(levels), layout::encoding::kLevelCounts);
    document.require(column.width >= (column.kind == Column::Kind::kCategory ? 0 : 1) &&
                         column.width <= kFeatureLimit.most,
                     layout::encoding::kWidths);
    column.levels.assign(levels.begin(), levels.begin() + count);
    levels = levels.subspan(count);
  }
  pool.label_name = document.get(layout::encoding::kLabelColumn);
  pool.is_array = document.get(layout::encoding::kIsArray) != 0;
  pool.headerless_width = document.get(layout::encoding::kHeaderlessWidth);
  pool.reading.rules = document.get(layout::kReadingRules);
  pool.name = printable(document.get(layout::kSource));
  return pool;
}

}  // namespace

void SavedModel::write(const std::string& path) const {
  Document document(FileKind::kModel);
  for (const auto& [field, value] : options) document.set(field, value);
  if (classes.match_case) document.set(layout::option("match-case"), "true");
  if (numbers) document.set(layout::option("positive"), name_of(numbers->positive));
  if (numbers && numbers->threshold)
    document.set(layout::option("threshold"), fmt::format("{}", *numbers->threshold));
  document.set(layout::kClasses, classes.names);
  document.set(layout::encoding::kRepeats, repeats);
  store_encoding(pool, document);
  if (bounds) store_box(*bounds, *fitted.scaling, document);
  store_model(fitted, numbers.value_or(Numbers()), document);
  check_replaceable(path, document.kind());
  document.write(path);
}

SavedModel SavedModel::read(const std::string& path, const Runtime& runtime) {
  const Document document = Document::read(path);
  if (document.kind() != FileKind::kModel) {
    throw InputError(
        fmt::format("{} holds a {}, and no saved model; `prospect fit POOL --checkpoint RUN.h5 "
                    "--save MODEL.h5` makes one",
                    printable(path), name_of(document.kind())));
  }
  SavedModel saved;
  saved.pool = load_encoding(document);
  require_known_rules(saved.pool.reading.rules, path);
  saved.classes.names = document.get(layout::kClasses);
  saved.classes.match_case = document.has(layout::option("match-case"));
  if (document.has(layout::bounds::kNames)) saved.bounds = load_bounds(document);
  if (document.has(layout::option("positive"))) {
    saved.numbers = {
        parse_number(document.get_or(layout::option("threshold"), "")),
        one_of<Numbers::Side>("positive", document.get(layout::option("positive")), kSideNames)};
  }
  saved.options = identity_of(document);
  saved.repeats = document.get(layout::encoding::kRepeats);
  Execution execution(runtime);
  saved.fitted = load_model(document, execution.dispatcher());
  saved.fitted.runtime = runtime;
  document.require(saved.pool.width() == saved.fitted.scaling->offset.size(),
                   layout::encoding::kWidths);
  return saved;
}

}  // namespace prospect
