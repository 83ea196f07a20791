#include "cli/number_options.hpp"

#include <fmt/format.h>

#include "base/option_values.hpp"
#include "run/history.hpp"
#include "store/checkpoint.hpp"
#include "store/files.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// Returns the checkpoint, if it is of a run that has bought a label.
std::optional<Document> checkpoint_with_labels(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("checkpoint");
  if (!path || peek_file(*path, 1).empty()) return {};
  Document stored = read_checkpoint(*path);
  if (stored.has(layout::history::kState) &&
      count(load_history(stored), Entry::State::kLabelled) > 0)
    return stored;
  return {};
}

/// Returns whether the options allow a model of the numbers themselves. Hyperparameters that are
/// given without --noise-variance are those of a classifier's latent function, and so rule it out.
bool suits_values(const Options& options) {
  const ModelOptions& model = options.model;
  return options.goal == GoalKind::kRegress || model.noise_variance ||
         (model.length_scale.empty() && !model.signal_variance && !model.mean && !model.relevance &&
          StrategySpec::parse(options.strategy).make()->traits().reads_values);
}

}  // namespace

OptionGroup number_options() {
  return {
      "The goal, and answers that are numbers",
      {{"threshold", "X", "the labels and the oracle's answers are numbers, positive from X up"},
       {"positive", "WHICH",
        "which side of the threshold is positive: above (default) or below; or the class that "
        "--goal find seeks"},
       {"goal", "GOAL",
        "classify (default); find, the most positives; or regress, the least squared error"},
       {"learn-from", "WHAT",
        "values (default), or classes: only each number's side of the threshold"},
       {"noise-variance", "V",
        "the variance of an answer's noise; with it, --signal-variance and --mean are in the "
        "answer's units"},
       {"weight-column", "NAME",
        "the column with each target's weight, as in an importance sample"},
       {"draws", "N",
        "how many targets are drawn from the distributions of --bounds (default 65536)"}}};
}

std::optional<NumberOptions> read_number_options(const Arguments& arguments, const Options& options,
                                                 const Notes& notes) {
  const bool names_class = options.goal == GoalKind::kFind && !arguments.text("threshold");
  const std::optional<std::string> side = names_class ? std::nullopt : arguments.text("positive");
  NumberOptions read;
  read.numbers.threshold = arguments.number("threshold");
  read.weight_column = arguments.text("weight-column");
  read.draws = arguments.count("draws", 100, 100'000'000).value_or(BoxSpace::kDraws);
  const bool numeric = read.numbers.threshold || options.goal == GoalKind::kRegress;
  const std::optional<std::string> source = arguments.text("learn-from");
  const std::optional<Document> run = numeric ? checkpoint_with_labels(arguments) : std::nullopt;
  read.from_values =
      source ? one_of<bool>("learn-from", *source, {{"values", true}, {"classes", false}})
      : run  ? !run->get_or(layout::option("learn-from"), "").empty()
             : suits_values(options);
  if (!numeric && (side || source == "values"))
    throw InputError(
        "--positive and --learn-from values are for answers that are numbers; give --threshold, or "
        "--goal find to look for a class");
  read.numbers.positive = one_of<Numbers::Side>("positive", side.value_or("above"), kSideNames);
  for (const char* option : {"noise-variance", "weight-column", "draws"}) {
    if (arguments.text(option) && !(numeric && read.from_values))
      throw InputError(fmt::format(
          "--{} is for a model of the numbers themselves; give --threshold and --learn-from values",
          option));
  }
  if (options.goal == GoalKind::kRegress && !read.from_values)
    throw InputError(
        "--goal regress learns from the values; leave out --learn-from, or give another "
        "--checkpoint");
  if (!numeric) return {};
  if (!source && !run && !read.from_values)
    notes(
        "with these options the model sees only each number's side of the threshold; "
        "docs/numbers.md says which allow more");
  // Beside an oracle's numbers, numerals in the table may be classes. Under reading rules 1 they
  // always were.
  using enum NumberOptions::Numerals;
  if (arguments.text("oracle") && read.numbers.threshold && source != "values")
    read.numerals = run && run->get(layout::kReadingRules) == 1 ? kClasses : kEither;
  return read;
}

}  // namespace prospect
