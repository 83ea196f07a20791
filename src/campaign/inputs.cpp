#include "campaign/inputs.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "gp/hyperprior.hpp"
#include "prospect/error.hpp"
#include "store/files.hpp"

namespace prospect {
namespace {

Classes settle_classes(const std::vector<Labels>& labels, const Options& options,
                       const Notes& notes) {
  Classes classes = Classes::infer(labels);
  if (!classes.guessed) return classes;
  if (options.costs.false_positive != options.costs.false_negative ||
      options.model.mean.value_or(0) != 0) {
    throw InputError(fmt::format(
        "{}: with unequal costs or a mean it matters whether {} or {} is the positive class; say "
        "which with --classes NEGATIVE,POSITIVE",
        labels[0].file, quote(classes.negative), quote(classes.positive)));
  }
  notes(fmt::format(
      "p is the probability of {} rather than {}; --classes NEGATIVE,POSITIVE sets this",
      quote(classes.positive), quote(classes.negative)));
  return classes;
}

std::vector<Labels> gather_labels(const Sources& sources, const Table& table, const Notes& notes) {
  std::vector<Labels> all = {labels_of(table)};
  std::vector<std::string> read = {sources.pool};
  for (const std::string& path : sources.label_files) {
    if (std::ranges::any_of(read,
                            [&](const std::string& other) { return same_file(path, other); })) {
      throw InputError(fmt::format(
          "{} is given twice, so its labels would count double; give it once", printable(path)));
    }
    read.push_back(path);
    all.push_back(read_label_file(path, table, sources.columns));
    if (all.back().entries.empty()) notes(all.back().file + " holds no labels yet");
  }
  return all;
}

void note_blanks(const std::vector<Labels>& all, const Classes& classes, const Notes& notes) {
  std::vector<std::string> blanks;
  for (const Labels& labels : all) {
    for (const Labels::Entry& entry : labels.entries) {
      if (std::ranges::count(blanks, entry.text) == 0 && !classes.classify(entry.text))
        blanks.push_back(entry.text);
    }
  }
  if (blanks.empty()) return;
  notes(fmt::format("rows marked {} count as unlabelled; if that is a class, name it in --classes",
                    quote_all(blanks)));
}

}  // namespace

Table read_other(const std::string& path, const Inputs& inputs, const TableOptions& columns) {
  Table other = read_table_like(path, inputs.table, columns);
  if (settle_kernel(inputs.options.model, *inputs.pool) != Kernel::kTanimoto) return other;
  const Matrix scaled = inputs.scaling.apply(other.features);
  for (Index row = 0; row < other.rows(); ++row) {
    const auto bit = [&](const Matrix& m) {
      return (m.row(row).array() == 0 || m.row(row).array() == 1).eval();
    };
    if ((bit(other.features) || bit(scaled)).all()) continue;
    throw InputError(fmt::format(
        "{}: a feature is neither 0 nor 1; the Tanimoto kernel needs bits, as the pool has",
        other.place(row)));
  }
  return other;
}

Inputs load_inputs(const Sources& sources, const Options& options, Dispatcher& dispatcher,
                   const Notes& notes) {
  return load_inputs(read_table(sources.pool, sources.columns, notes), sources, options, dispatcher,
                     notes);
}

Inputs load_inputs(Table pool, const Sources& sources, const Options& options,
                   Dispatcher& dispatcher, const Notes& notes) {
  options.costs.validate();
  Inputs inputs{std::move(pool), options};
  const Table& table = inputs.table;
  options.model.validate(table.features.cols());

  std::vector<Labels> labels;
  if (sources.with_labels) labels = gather_labels(sources, table, notes);
  for (const Labels& file : labels) {
    for (const auto& [row, text, line] : file.entries) {
      if (table.labels[row].empty()) inputs.table.labels[row] = text;
    }
  }
  inputs.excluded = united(take_skipped(labels, sources.skip_labels), {});
  inputs.classes = sources.classes ? *sources.classes : settle_classes(labels, options, notes);
  inputs.observations = inputs.classes.observations(labels);
  note_blanks(labels, inputs.classes, notes);

  for (const std::string& path : sources.exclude) {
    inputs.excluded = united(inputs.excluded, read_row_list(path, table, sources.columns));
  }
  for (const std::string& path : sources.pending) {
    inputs.waiting = united(inputs.waiting, read_row_list(path, table, sources.columns));
  }
  Rows labelled;
  for (const Observation& observation : inputs.observations) labelled.push_back(observation.row);
  inputs.waiting = without(inputs.waiting, united(labelled, inputs.excluded));
  if (const auto repeats = labelled.size() - united(labelled, {}).size(); repeats > 0) {
    notes(fmt::format(
        "{} labels are of rows that have one already; each counts as another observation",
        repeats));
  }

  inputs.scaling = Scaling::of(table.features, options.model);
  if (sources.fingerprinted) inputs.features_fingerprint = fingerprint(table.features);
  Matrix features = std::exchange(inputs.table.features, {});
  if (sources.keep_unscaled || features.cols() == 2) inputs.table.features = features;
  inputs.pool = dispatcher.publish(inputs.scaling.apply(std::move(features)));
  if (sources.targets) {
    inputs.targets = dispatcher.publish(
        inputs.scaling.apply(read_other(*sources.targets, inputs, sources.columns).features));
  }
  return inputs;
}

}  // namespace prospect
