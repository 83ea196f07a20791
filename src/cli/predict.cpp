#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "run/stream_experiment.hpp"
#include "store/matrices.hpp"
#include "store/snapshot.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// The inputs as the run saw them. Of its options, only the costs may be overruled.
Inputs inputs_of_run(const Context& context, const Document& run, const std::string& path) {
  const bool anywhere = run.kind() == FileKind::kBoxRun;
  if (run.kind() != FileKind::kRun && run.kind() != FileKind::kStream && !anywhere) {
    throw InputError(fmt::format("{} holds a {}; give the --checkpoint of a run or a stream",
                                 printable(path), quote(name_of(run.kind()))));
  }
  if (context.arguments.text("labels"))
    throw InputError("with --checkpoint the labels are the run's own; leave out --labels");
  Arguments arguments = context.arguments;
  const bool repriced =
      arguments.text("cost-fp") || arguments.text("cost-fn") || arguments.text("cost-matrix");
  for (const Option& option : model_options().options) {
    if (option.name.starts_with("cost-") &&
        (option.value == "FILE" || arguments.text("cost-matrix")))
      continue;
    if (const std::string value = run.get_or(layout::option(option.name), ""); !value.empty())
      arguments.set_default(option.name, value);
  }
  for (const char* name : {"threshold", "positive", "goal", "noise-variance"}) {
    const std::string value = run.get_or(layout::option(name), "");
    if (!value.empty() && !run.get_or(layout::option("learn-from"), "").empty())
      arguments.set_default(name, value);
  }
  arguments.set_default(
      "learn-from", run.get_or(layout::option("learn-from"), "").empty() ? "classes" : "values");
  if (!run.get_or(layout::option("match-case"), "").empty())
    arguments.set_default("match-case", "true");
  Sources sources = anywhere ? Sources{.pool = "",
                                       .columns = read_columns(arguments),
                                       .cost_matrix = arguments.text("cost-matrix"),
                                       .bounds = load_bounds(run)}
                             : read_sources(arguments);
  sources.columns.labels_elsewhere = true;
  sources.with_labels = false;
  sources.classes = Classes{run.get(layout::kClasses)};
  sources.fingerprinted = true;
  const Index classes = sources.classes->size();
  run.require(classes >= 2, layout::kClasses);
  const Options options = read_options(arguments);
  sources.numbers = read_number_options(arguments, options, context.console.notes());
  Inputs inputs = load_inputs(sources, options, context.console.notes());
  if (!repriced && run.has(layout::kCosts))
    inputs.costs = {to_matrix(run.array(layout::kCosts, classes, classes))};

  Identity identity = identify(inputs.options);
  for (const char* free : {"cost-fp", "cost-fn", "batch", "seed"})
    identity.erase(layout::option(free));
  identity[layout::option("learn-from")] = inputs.learns_values() ? "values" : "";
  if (!anywhere) identity[layout::input("features")] = inputs.features_fingerprint;
  check_identity(run, path, identity);
  return inputs;
}

/// Returns the run's learner, with the labels too that it had saved and not yet learned. They may
/// add to the classes.
Learner learner_of_run(const Context& context, const Document& run, Inputs& inputs) {
  // The strategy may have implied --relevance. One of another program's own cannot have.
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
    if (entry.state == Entry::State::kLabelled)
      learner.tell(std::array{answer_of(entry, admit(entry.label, inputs.classes, learner))});
  }
  return learner;
}

void write_predictions(const Table& table, const Inputs& inputs, const Predictions& at,
                       Output& output) {
  const Classes& classes = inputs.classes;
  output.row_headings(table)
      .headings({"p", "label", "latent_mean", "latent_variance"})
      .headings(inputs.learns_values() ? Texts{"value", "value_sd"} : class_headings(classes))
      .end_row();
  for (Index row = 0; row < table.rows(); ++row) {
    const Index decision = at.decisions[row];
    CsvWriter& csv = output.row_cells(table, row);
    if (inputs.has_classes()) {
      csv << at.of(row)[at.classes > 2 ? decision : 1] << classes.names[decision];
    } else {
      csv << ""
          << "";
    }
    write_classes(at.of(row), csv << at.latent_mean[row] << at.latent_variance[row]);
    if (inputs.learns_values()) csv << at.value[row] << at.value_sd[row];
    csv.end_row();
  }
  output.finish();
}

void execute_predict(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  const auto checkpoint = arguments.text("checkpoint");
  const auto run = checkpoint ? std::optional(read_checkpoint(*checkpoint)) : std::nullopt;
  Inputs inputs = run ? inputs_of_run(context, *run, *checkpoint) : read_inputs(context);
  std::optional<std::string> at = arguments.text("at");
  if (!at && inputs.bounds) at = arguments.operand("table, or --at");
  std::optional<Table> other;
  if (at) other = read_other(*at, inputs, read_columns(arguments), context.console.notes());

  const Learner learner =
      run ? learner_of_run(context, *run, inputs) : inputs.take_learner(context.runtime());
  write_predictions(other ? *other : inputs.table, inputs,
                    other ? learner.model().predict(take_features(*other)) : learner.predict(),
                    output);
}

}  // namespace

Command predict_command() {
  return {
      "predict",
      "POOL",
      "classify rows with the labels so far",
      "Prints, for every row, the probability p of the positive class, the label of least\n"
      "expected cost, and the mean and variance of the latent function. With many classes these\n"
      "are of the decision's class, and p_NAME gives each class's probability.\n",
      "prospect predict pool.csv --at new.csv --output predictions.csv",
      {{"Options",
        {{"at", "FILE", "predict this table's rows instead of the pool's"},
         {"checkpoint", "FILE",
          "use the labels, model and costs of this run; after --anywhere, POOL may be left out"},
         bounds_option()}},
       leave_out(number_options(), {"draws"}),
       table_options(),
       model_options()},
      execute_predict};
}

}  // namespace prospect
