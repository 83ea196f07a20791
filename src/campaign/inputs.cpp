#include "campaign/inputs.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

Classes settle_classes(const Table& table, const Options& options, const Notes& notes) {
  Classes classes = Classes::infer(table);
  if (!classes.guessed) return classes;
  if (options.costs.false_positive != options.costs.false_negative ||
      options.model.mean.value_or(0) != 0) {
    throw InputError(fmt::format(
        "{}: with unequal costs or a mean it matters whether {} or {} is the positive class; say "
        "which with --classes NEGATIVE,POSITIVE",
        table.name, quote(classes.negative), quote(classes.positive)));
  }
  notes(fmt::format(
      "p is the probability of {} rather than {}; --classes NEGATIVE,POSITIVE sets this",
      quote(classes.positive), quote(classes.negative)));
  return classes;
}

}  // namespace

Inputs prepare_inputs(Table table, const std::optional<Classes>& classes, const Options& options,
                      const Notes& notes) {
  options.costs.validate();
  options.model.validate(table.features.cols());
  Inputs inputs{std::move(table), options, {}, {}, {}, {}};
  inputs.classes = classes ? *classes : settle_classes(inputs.table, options, notes);
  inputs.observations = inputs.classes.observations(inputs.table);
  std::vector<std::string> passed_over;
  for (const std::string& label : inputs.table.labels) {
    const bool new_blank = !label.empty() && std::ranges::count(passed_over, label) == 0;
    if (new_blank && !inputs.classes.classify(label)) passed_over.push_back(label);
  }
  if (!passed_over.empty()) {
    notes(
        fmt::format("rows marked {} count as unlabelled; if that is a class, name it in --classes",
                    quote_all(passed_over)));
  }
  inputs.scaling = Scaling::of(inputs.table.features, options.model.standardise);
  inputs.pool = share(inputs.scaling.apply(inputs.table.features));
  return inputs;
}

}  // namespace prospect
