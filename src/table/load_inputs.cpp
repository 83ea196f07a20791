// Reads the user's files into Inputs, and checks them against each other. inputs.hpp has the
// interface.
#include <fmt/format.h>

#include "base/fingerprint.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"
#include "store/checkpoint.hpp"
#include "table/cost_matrix.hpp"
#include "table/gaps.hpp"
#include "table/inputs.hpp"

namespace prospect {
namespace {

static_assert(Reading::kLatestRules == kLatestReadingRules, "Raise the two together.");

/// Returns whether case tells labels apart. It does on request, or if two declared or named classes
/// differ in nothing else.
bool labels_match_case(const Table& table, const Sources& sources) {
  return sources.columns.match_case || !case_variants(table.declared_labels).empty() ||
         (sources.classes && sources.classes->matches_case());
}

/// Returns the number of the class that --positive names. Of two classes, that becomes the second.
Index settle_positive(Classes& classes, const std::string& name) {
  const std::optional<Index> named = classes.classify(name);
  if (!named) {
    throw InputError(
        fmt::format("--positive {} is {}, the classes; correct it, or if it has no label yet, list "
                    "it in --classes",
                    quote(name), classes.none_of_them()));
  }
  if (classes.size() > 2) return *named;
  if (*named == 0) std::swap(classes.names[0], classes.names[1]);
  classes.guessed = false;
  return 1;
}

/// Says which of two classes was guessed to be positive, or refuses the guess if it matters.
void check_guess(const Classes& classes, const std::string& file, const Options& options,
                 const Notes& notes) {
  if (options.goal == GoalKind::kFind) {
    throw InputError(fmt::format("{}: is {} or {} the class to find? Name it with --positive", file,
                                 quote(classes.names[0]), quote(classes.names[1])));
  }
  if (options.costs.false_positive != options.costs.false_negative ||
      options.model.mean.value_or(0) != 0) {
    throw InputError(fmt::format(
        "{}: with unequal costs or a mean it matters whether {} or {} is the positive class; say "
        "which with --classes NEGATIVE,POSITIVE",
        file, quote(classes.names[0]), quote(classes.names[1])));
  }
  notes(fmt::format(
      "p is the probability of {} rather than {}; --classes NEGATIVE,POSITIVE sets this",
      quote(classes.names[1]), quote(classes.names[0])));
}

/// Returns the classes that the user lists, or else those of the cost matrix, or else those of the
/// labels.
Classes settle_classes(std::vector<LabelCells> labels, const Table& table, const Sources& sources,
                       const Notes& notes) {
  const bool match_case = labels_match_case(table, sources);
  if (sources.classes) {
    Classes classes = *sources.classes;
    classes.match_case = match_case;
    return classes;
  }
  if (sources.cost_matrix) {  // The matrix also names classes that have no label yet.
    const Classes listed =
        classes_of_cost_matrix(*sources.cost_matrix, sources.columns.reading, labels);
    LabelCells named{printable(*sources.cost_matrix), {}};
    for (const std::string& name : listed.names) named.entries.push_back({0, name, 1});
    return Classes::infer(
        {named}, [](const std::string&) {}, match_case || listed.matches_case(),
        table.declared_labels);
  }
  Classes classes = Classes::infer(labels, notes, match_case, table.declared_labels);
  if (!sources.positive || !classes.presumed || classes.classify(*sources.positive)) return classes;
  labels.push_back({"--positive", {{0, *sources.positive, 0}}});  // No row has this class yet.
  return Classes::infer(labels, notes, match_case, table.declared_labels);
}

/// Returns the pool's own labels, and then those of each label file.
std::vector<LabelCells> gather_labels(const Sources& sources, const Table& table,
                                      const Notes& notes) {
  std::vector<LabelCells> all = {labels_of(table)};
  std::vector<std::string> read = {sources.pool};
  for (const std::string& path : sources.label_files) {
    if (std::ranges::any_of(read,
                            [&](const std::string& other) { return same_file(path, other); })) {
      throw InputError(fmt::format(
          "{} is given twice, so its labels would count double; give it once", printable(path)));
    }
    read.push_back(path);
    all.push_back(read_label_file(path, table, sources.columns, notes));
    if (all.back().entries.empty()) notes(all.back().file + " holds no labels yet");
  }
  return all;
}

void level_constant_features(Table& table, const Notes& notes) {
  const Rows levelled = level_rounding_noise(table.features, table.is_array);
  if (levelled.empty() || table.columns.empty()) return;
  const std::vector<std::string> all = table.feature_names();
  std::vector<std::string> names;
  for (const Index feature : levelled) names.push_back(all[feature]);
  notes(fmt::format("{}: column {} varies only by rounding, and counts as constant", table.name,
                    quote_all(names)));
}

/// Returns the options for the pool, or for the targets. The weights belong to the targets, if any.
TableOptions columns_for(const Sources& sources, bool targets) {
  TableOptions columns = sources.columns;
  if (sources.numbers && targets == sources.targets.has_value())
    columns.weight_column = sources.numbers->weight_column;
  return columns;
}

/// Reads the pool, if there is one, as points of the box. Returns the table, and whether Sobol
/// points were added to it because it has too few unlabelled rows.
std::pair<Table, bool> read_within(const Bounds& bounds, const Sources& sources,
                                   const Notes& notes) {
  constexpr Index kFewestTargets = 30;

  Table table;
  table.name = "the bounds";
  table.reading = sources.columns.reading;
  table.label_name = sources.columns.label_column.value_or("label");
  for (const std::string& name : bounds.names) table.columns.push_back({name});
  if (!sources.pool.empty()) {
    TableOptions columns = columns_for(sources, false);
    columns.impute = false;
    table = read_table_like(sources.pool, table, columns, notes);
    check_within(bounds, table, notes);
  }
  const auto unlabelled = std::ranges::count_if(table.labels, [&](const std::string& label) {
    return is_missing(label) || sources.columns.marks_unlabelled(label);
  });
  if (table.rows() > 0 && !sources.targets) {
    notes(fmt::format("{}: {} of its {} rows are labelled, and the targets are {}", table.name,
                      table.rows() - unlabelled, table.rows(),
                      unlabelled >= kFewestTargets ? "the others" : "a Sobol sample of the box"));
  }
  if (unlabelled >= kFewestTargets) return {std::move(table), false};
  if (columns_for(sources, false).weight_column)
    throw InputError(
        "--weight-column is for your own targets; give --targets, or a POOL with unlabelled rows");
  const Matrix typical = bounds.typical_points();
  table.labels.resize(table.rows() + typical.rows());
  if (!table.lines.empty()) table.lines.resize(table.rows());
  if (!table.ids.empty()) table.ids.resize(table.rows());
  table.features.conservativeResize(table.rows(), bounds.size());
  table.features.bottomRows(typical.rows()) = typical;
  return {std::move(table), true};
}

}  // namespace

CostMatrix settle_costs(const Classes& classes, const Sources& sources, const Options& options,
                        const Notes& notes) {
  const bool given = options.costs.false_positive != 1 || options.costs.false_negative != 1;
  if (given && (sources.cost_matrix || classes.size() > 2)) {
    throw InputError(fmt::format(
        "--cost-fp and --cost-fn are for two classes with no --cost-matrix, and there are {} "
        "classes; give all the costs in --cost-matrix",
        classes.size()));
  }
  if (sources.cost_matrix)
    return read_cost_matrix(*sources.cost_matrix, classes, sources.columns.reading, notes);
  return classes.size() == 2 ? CostMatrix::of(options.costs) : CostMatrix::zero_one(classes.size());
}

std::pair<std::vector<Label>, std::vector<double>> read_labels_like(LabelCells cells,
                                                                    const Classes& classes,
                                                                    const Sources& sources,
                                                                    bool decimal_commas,
                                                                    const Notes& notes) {
  std::vector<LabelCells> all = {std::move(cells)};
  for (const auto& marks : {sources.skip_labels, sources.columns.unlabelled})
    take_marked(all, marks, classes.matches_case());
  if (!sources.numbers) return {classes.labels(all), {}};
  const std::vector<Measurement> measured =
      take_numbers(all, *sources.numbers, {}, decimal_commas, notes);
  std::vector<Label> labels = classes.labels(all);
  std::vector<double> values = merge_numbers(labels, measured, sources.numbers->numbers);
  return {std::move(labels), std::move(values)};
}

Index reading_rules_for(const std::string& checkpoint) {
  for (const std::string& path : {checkpoint, previous_of(checkpoint)}) {
    if (peek_file(path, 1).empty()) continue;
    std::optional<Document> stored;
    try {
      stored = read_checkpoint(path);
    } catch (const InputError&) {
      continue;  // Whoever opens the checkpoint says what is wrong with it.
    }
    const Index rules = stored->get(layout::kReadingRules);
    require_known_rules(rules, path);
    return rules;
  }
  return Reading::kLatestRules;
}

Table read_other(const std::string& path, const Inputs& inputs, const TableOptions& columns,
                 const Notes& notes) {
  Table other = read_table_like(path, inputs.table, columns, notes);
  if (inputs.bounds) check_within(*inputs.bounds, other, notes);
  return other;
}

Inputs load_inputs(const Sources& sources, const Options& options, const Notes& notes) {
  if (!sources.bounds)
    return load_inputs(read_table(sources.pool, columns_for(sources, false), notes), sources,
                       options, notes);
  auto [table, drawn] = read_within(*sources.bounds, sources, notes);
  if (table.reading.rules > 1) learn_fills(table);  // They fill the gaps of other tables.
  Inputs inputs = load_inputs(std::move(table), sources, options, notes);
  inputs.box_is_drawn = drawn;
  return inputs;
}

Inputs load_inputs(Table pool, const Sources& sources, const Options& options, const Notes& notes) {
  options.costs.validate();
  Inputs inputs{std::move(pool), options};
  inputs.match_case = sources.columns.match_case;
  const Table& table = inputs.table;
  options.model.validate(table.features.cols());

  std::vector<LabelCells> labels;
  if (sources.with_labels) labels = gather_labels(sources, table, notes);
  const bool match_case = labels_match_case(table, sources);
  take_marked(labels, sources.columns.unlabelled, match_case);
  for (const LabelCells& file : labels) {
    for (const auto& [row, text, line] : file.entries) {
      if (is_missing(table.labels[row]) || sources.columns.marks_unlabelled(table.labels[row]))
        inputs.table.labels[row] = text;
    }
  }
  inputs.excluded = inputs.inconclusive =
      united(take_marked(labels, sources.skip_labels, match_case), {});
  for (std::size_t file = 1; file < labels.size(); ++file) {
    for (const LabelCells::Entry& entry : labels[file].entries) {
      if (entry.line > 0) inputs.arrivals.push_back(entry.row);  // An array has no order.
    }
  }
  inputs.numbers = sources.numbers;
  std::vector<Measurement> measured;
  if (sources.numbers)
    measured = take_numbers(labels, *sources.numbers, sources.classes, table.decimal_commas, notes);
  if (!inputs.has_classes() || (!measured.empty() && !sources.classes))
    refuse_words(labels, inputs.has_classes());
  inputs.classes = settle_classes(labels, table, sources, notes);
  if (sources.positive)
    inputs.options.positive_class = settle_positive(inputs.classes, *sources.positive);
  if (inputs.classes.guessed)
    check_guess(inputs.classes, sources.cost_matrix ? printable(*sources.cost_matrix) : table.name,
                options, notes);
  if (sources.numbers && inputs.classes.size() > 2)
    throw InputError("--threshold gives two classes, but there are more; leave it out");
  for (const std::string& mark : sources.columns.unlabelled) {
    if (inputs.classes.presumed || !inputs.classes.classify(mark)) continue;
    throw InputError(
        fmt::format("--unlabelled is {}, but that is one of the classes; leave it out "
                    "of one or the other",
                    quote(mark)));
  }
  inputs.costs = settle_costs(inputs.classes, sources, options, notes);
  inputs.labels = inputs.classes.labels(labels);
  if (sources.numbers)
    inputs.values = merge_numbers(inputs.labels, measured, sources.numbers->numbers);
  inputs.classes.note_spellings(labels, notes);

  for (const std::string& path : sources.exclude) {
    inputs.excluded = united(inputs.excluded, read_row_list(path, table, sources.columns, notes));
  }
  for (const std::string& path : sources.pending) {
    inputs.pending = united(inputs.pending, read_row_list(path, table, sources.columns, notes));
  }
  const Rows labelled = rows_of(inputs.labels);
  inputs.pending = without(inputs.pending, united(labelled, inputs.excluded));
  if (const auto repeats = labelled.size() - united(labelled, {}).size(); repeats > 0) {
    notes(fmt::format(
        "{} labels are of rows that have one already; each counts as another observation",
        repeats));
  }

  if (sources.columns.reading.rules > 1) level_constant_features(inputs.table, notes);
  inputs.bounds = sources.bounds;
  if (sources.bounds) require_plain_parameters(options.model, table.features);
  if (sources.targets)
    inputs.targets = read_other(*sources.targets, inputs, columns_for(sources, true), notes);
  if (sources.numbers && sources.numbers->weight_column)
    inputs.weights =
        read_weights(inputs.targets ? *inputs.targets : table, *sources.numbers->weight_column);
  if (sources.fingerprinted) inputs.features_fingerprint = fingerprint(table.features);
  if (sources.fingerprinted && inputs.targets)
    inputs.targets_fingerprint = fingerprint(inputs.scaling().apply(inputs.targets->features));
  return inputs;
}

}  // namespace prospect
