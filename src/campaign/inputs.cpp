#include "campaign/inputs.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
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

std::vector<Labels> gather_labels(const Sources& sources, const Table& table) {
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
  }
  return all;
}

/// Removes the skip labels, and returns their rows.
Rows take_skipped(std::vector<Labels>& all, const std::vector<std::string>& skip_labels) {
  Rows rows;
  for (const std::string& skip : skip_labels) {
    for (Labels& labels : all) {
      std::erase_if(labels.entries, [&, key = label_key(skip)](const Labels::Entry& entry) {
        if (label_key(entry.text) != key) return false;
        rows.push_back(entry.row);
        return true;
      });
    }
  }
  return rows;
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

Inputs load_inputs(const Sources& sources, const Options& options, const Notes& notes) {
  options.costs.validate();
  Inputs inputs{read_table(sources.pool, sources.columns, notes), options};
  const Table& table = inputs.table;
  options.model.validate(table.features.cols());

  std::vector<Labels> labels = gather_labels(sources, table);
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
  Rows settled = inputs.excluded;
  for (const Observation& observation : inputs.observations) settled.push_back(observation.row);
  inputs.waiting = without(inputs.waiting, settled);

  inputs.scaling = Scaling::of(table.features, options.model);
  inputs.pool = share(inputs.scaling.apply(table.features));
  if (sources.targets) {
    inputs.targets = share(
        inputs.scaling.apply(read_table_like(*sources.targets, table, sources.columns).features));
  }
  return inputs;
}

}  // namespace prospect
