#include "cli/model_source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/shared_options.hpp"
#include "model/repeats.hpp"
#include "run/stream_experiment.hpp"
#include "store/snapshot.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// The options that a saved model records, so that later tables are read as its pool was.
constexpr std::array kColumnOptions = {"id-column", "label-column", "ignore"};

bool gives_costs(const Arguments& arguments) {
  return arguments.text("cost-fp") || arguments.text("cost-fn") || arguments.text("cost-matrix");
}

/// Returns the inputs as the run of this checkpoint saw them. Its stored options become the
/// defaults, and check_identity() refuses arguments that contradict them. The costs may be
/// overridden.
Inputs inputs_of_run(const Context& context, const Document& run, const std::string& path) {
  const bool anywhere = run.kind() == FileKind::kBoxRun;
  if (run.kind() != FileKind::kRun && run.kind() != FileKind::kStream && !anywhere) {
    throw InputError(fmt::format("{} holds a {}; give the --checkpoint of a run or a stream",
                                 printable(path), quote(name_of(run.kind()))));
  }
  if (context.arguments.text("labels"))
    throw InputError("with --checkpoint the labels are the run's own; leave out --labels");
  Arguments arguments = context.arguments;
  const auto stored = [&](const std::string& name) { return run.get_or(layout::option(name), ""); };
  const bool learned_values = !stored("learn-from").empty();
  for (const Option& option : model_options().options) {
    if (option.name.starts_with("cost-") &&
        (option.value == "FILE" || arguments.text("cost-matrix")))
      continue;
    if (const std::string value = stored(option.name); !value.empty())
      arguments.set_default(option.name, value);
  }
  for (const char* name : {"threshold", "positive", "goal", "noise-variance"}) {
    if (const std::string value = stored(name); learned_values && !value.empty())
      arguments.set_default(name, value);
  }
  arguments.set_default("learn-from", learned_values ? "values" : "classes");
  if (!stored("match-case").empty()) arguments.set_default("match-case", "true");
  Sources sources = anywhere ? Sources{.pool = "",
                                       .columns = read_columns(arguments),
                                       .cost_matrix = arguments.text("cost-matrix"),
                                       .bounds = load_bounds(run)}
                             : read_sources(arguments);
  sources.columns.labels_elsewhere = true;
  sources.with_labels = false;
  sources.classes = Classes{run.get(layout::kClasses)};
  sources.fingerprinted = true;
  run.require(sources.classes->size() >= 2, layout::kClasses);
  const Options options = read_options(arguments);
  sources.numbers = read_number_options(arguments, options, context.console.notes());
  Inputs inputs = load_inputs(sources, options, context.console.notes());
  if (!gives_costs(context.arguments) && run.has(layout::kCosts)) inputs.costs = load_costs(run);

  Identity identity = identify(inputs.options);
  for (const char* free : {"cost-fp", "cost-fn", "batch", "seed"})
    identity.erase(layout::option(free));
  // For a classifier, the goal decided which rows were bought, and has no effect on the model.
  if (!inputs.learns_values()) identity.erase(layout::option("goal"));
  identity[layout::option("learn-from")] = inputs.learns_values() ? "values" : "";
  if (!anywhere) identity[layout::input("features")] = inputs.features_fingerprint;
  check_identity(run, path, identity);
  return inputs;
}

/// Restores the run's learner, and tells it the labels that the run had saved but not yet learned.
/// Those may add to `inputs.classes`.
Learner learner_of_run(const Context& context, const Document& run, Inputs& inputs) {
  // The run's strategy is restored because it may have implied --relevance. A strategy that another
  // program registered is unknown here, and cannot have implied it.
  const auto& strategy = run.get(layout::option("strategy"));
  if (StrategySpec::catalogue().has(strategy)) inputs.options.strategy = strategy;
  Learner learner = run.kind() == FileKind::kStream
                        ? take_stream_learner(inputs, {}, context.runtime())
                        : inputs.take_learner(context.runtime());
  const Snapshot snapshot = load_snapshot(run);
  const History history = load_history(run);
  if (inputs.learns_values()) {
    const Numbers& now = inputs.numbers->numbers;
    const bool same_side = now.positive == snapshot.fit->numbers.positive;
    if (!same_side || now.threshold != snapshot.fit->numbers.threshold)
      require_only_numbers(snapshot.fit->values, history, same_side);
  }
  learner.restore(snapshot);
  for (const Entry& entry : std::span(history).subspan(learned(run, history))) {
    if (entry.teaches())
      learner.tell(std::array{answer_of(entry, admit(entry.label, inputs.classes, learner))});
  }
  return learner;
}

}  // namespace

Option checkpoint_option() {
  return {"checkpoint", "FILE",
          "use the labels, model and costs of this run; a run with --anywhere needs no POOL"};
}

Option saved_model_option() {
  return {"model", "FILE", "use a model from `fit --save`, which needs no POOL"};
}

LabelledPool::LabelledPool(const Context& context) : context_(context) {
  const std::optional<std::string> path = context.arguments.text("checkpoint");
  if (path) run_ = read_checkpoint(*path);
  inputs_ = path ? inputs_of_run(context, *run_, *path) : read_inputs(context);
}

Learner LabelledPool::take_learner() {
  return run_ ? learner_of_run(context_, *run_, inputs_) : inputs_.take_learner(context_.runtime());
}

SavedModel LabelledPool::take_model() {
  const std::vector<std::size_t> keys = row_keys(inputs_.table.features);
  const Learner learner = take_learner();
  if (learner.answers().empty())
    throw InputError(
        inputs_.table.name +
        " has no labels to fit a model to; give some, or the --checkpoint of a run that has some");
  SavedModel model = model_of(learner);
  model.repeats = repeat_rate(keys, fitted_rows(learner));
  return model;
}

SavedModel LabelledPool::model_of(const Learner& learner) const {
  SavedModel model = saved_model_of(inputs_, learner, context_.arguments);
  // A run that learned only classes may still have had a threshold, which the model must record.
  if (const auto threshold =
          run_ ? parse_number(run_->get_or(layout::option("threshold"), "")) : std::nullopt;
      threshold && !inputs_.learns_values()) {
    const bool below =
        run_->get_or(layout::option("positive"), "") == name_of(Numbers::Side::kBelow);
    model.numbers = {threshold, below ? Numbers::Side::kBelow : Numbers::Side::kAbove};
  }
  return model;
}

SavedModel saved_model_of(const Inputs& inputs, const Learner& learner,
                          const Arguments& arguments) {
  SavedModel model;
  model.pool = inputs.table.without_rows();
  model.classes = inputs.classes;
  model.bounds = inputs.bounds;
  if (inputs.numbers) model.numbers = inputs.numbers->numbers;
  for (const char* name : kColumnOptions) {
    if (const auto last = arguments.text(name)) {
      model.options[layout::option(name)] =
          name == std::string_view("ignore")
              ? fmt::format("{}", fmt::join(arguments.all(name), ","))
              : *last;
    }
  }
  model.fitted = learner.model().fitted();
  return model;
}

Rows fitted_rows(const Learner& learner) {
  Rows rows;
  for (const Answer& answer : learner.answers()) {
    if (answer.query.rows.size() == 1 && answer.query.point.empty())
      rows.push_back(answer.query.rows[0]);
  }
  return rows;
}

SavedModel read_saved_model(const Context& context) {
  const Arguments& arguments = context.arguments;
  for (const char* option : {"checkpoint", "labels"}) {
    if (arguments.text(option))
      throw InputError(
          fmt::format("--model is fitted already; leave out --{}, or --model", option));
  }
  SavedModel model = SavedModel::read(arguments.required("model"), context.runtime());
  for (const char* option : {"threshold", "positive"}) {
    const auto saved = model.options.find(layout::option(option));
    const std::optional<std::string> given = arguments.text(option);
    if (!given || !model.numbers ||
        (saved != model.options.end() &&
         (*given == saved->second ||
          (parse_number(*given) && parse_number(*given) == parse_number(saved->second)))))
      continue;
    throw InputError(fmt::format(
        "--model was fitted for another --{}; leave that out, or save a new model with it",
        option));
  }
  for (const Option& option : model_options().options) {
    if (!option.name.starts_with("cost-"))
      note_unused(context, {option.name.c_str()}, "with --model");
  }
  note_unused(context, {"classes", "bounds", "noise-variance"}, "with --model");
  if (!gives_costs(arguments)) return model;
  const Options options = read_options(arguments);
  options.costs.validate();
  model.fitted.costs = settle_costs(model.classes,
                                    {.pool = "",
                                     .columns = read_columns(arguments),
                                     .cost_matrix = arguments.text("cost-matrix")},
                                    options, context.console.notes());
  return model;
}

TableOptions columns_for_model(const SavedModel& model, Arguments arguments) {
  const bool own_ignore = arguments.text("ignore").has_value();
  for (const char* name : kColumnOptions) {
    if (const auto saved = model.options.find(layout::option(name)); saved != model.options.end())
      arguments.set_default(name, saved->second);
  }
  TableOptions columns = read_columns(arguments);
  columns.reading.rules = model.pool.reading.rules;
  // The saved names are joined by commas, at which Python's arguments are not split.
  if (!own_ignore && arguments.text("ignore"))
    columns.ignore = split(*arguments.text("ignore"), ',');
  return columns;
}

Predictions predict_table(const SavedModel& model, Table& table, const Notes& notes) {
  if (model.bounds) check_within(*model.bounds, table, notes);
  return Model(share(model.fitted)).predict(take_features(table));
}

}  // namespace prospect
