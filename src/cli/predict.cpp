#include "lookahead/predict.hpp"

#include <fmt/core.h>

#include "campaign/checkpoint.hpp"
#include "campaign/history.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

/// The inputs as the run saw them. Of its options, only the costs may be overruled.
Inputs inputs_of_run(const Context& context, const Document& run, const std::string& path) {
  if (run.kind() != "run") {
    throw InputError(fmt::format("{} holds a {}; give the --checkpoint of a run", printable(path),
                                 quote(run.kind())));
  }
  if (context.arguments.text("labels")) {
    throw InputError("with --checkpoint the labels are the run's own; leave out --labels");
  }
  Arguments arguments = context.arguments;
  for (const Option& option : model_options().options) {
    const std::string name = "options/" + option.name;
    if (run.has(name) && !run.get<std::string>(name).empty())
      arguments.set_default(option.name, run.get<std::string>(name));
  }
  Sources sources = read_sources(arguments);
  const auto& classes = run.get<Texts>("classes");
  run.require(classes.size() == 2, "classes");
  sources.columns.labels_elsewhere = true;
  sources.with_labels = false;
  sources.classes = Classes{classes[0], classes[1]};
  sources.fingerprinted = true;
  Inputs inputs =
      load_inputs(sources, read_options(arguments), context.dispatcher, context.console.notes());

  Identity identity = identify(inputs.options);
  for (const char* free : {"options/cost-fp", "options/cost-fn", "options/batch", "options/seed"})
    identity.erase(free);
  identity["pool/features"] = inputs.features_fingerprint;
  check_identity(run, path, identity);
  return inputs;
}

void execute_predict(const Context& context) {
  Output output(context.arguments);
  const auto checkpoint = context.arguments.text("checkpoint");
  const auto run = checkpoint ? std::optional(read_checkpoint(*checkpoint)) : std::nullopt;
  const Inputs inputs = run ? inputs_of_run(context, *run, *checkpoint) : read_inputs(context);
  std::optional<Table> other;
  if (const auto path = context.arguments.text("at")) {
    other = read_other(*path, inputs, read_sources(context.arguments).columns);
  }

  Learner learner(inputs.pool, inputs.options, context.dispatcher, context.console.notes());
  if (run) {
    load_model(*run, *inputs.pool, learner);
    const History history = load_history(*run);
    for (const Entry& entry : std::span(history).subspan(learned(*run, history))) {
      const auto positive = inputs.classes.classify(entry.label);
      if (entry.state == Entry::State::kLabelled)
        learner.observe({{entry.query.rows.at(0), positive.value()}});
    }
  } else {
    learner.observe(inputs.observations);
  }
  const Table& table = other ? *other : inputs.table;
  const Marginals at =
      predict(learner.model(),
              other ? context.dispatcher.publish(inputs.scaling.apply(std::move(other->features)))
                    : inputs.pool,
              context.dispatcher);

  output.row_headings(table).headings({"p", "label", "latent_mean", "latent_variance"}).end_row();
  for (Index row = 0; row < table.rows(); ++row) {
    const std::string& decision = inputs.classes.name(decide(inputs.options.costs, at, row));
    (output.row_cells(table, row) << at.p[row] << decision << at.mean[row] << at.variance[row])
        .end_row();
  }
  output.finish();
}

}  // namespace

Command predict_command() {
  return {"predict",
          "POOL",
          "classify rows with the labels so far",
          "Prints, for every row, the probability p of the positive class, the label of least\n"
          "expected cost, and the mean and variance of the latent function.\n",
          "prospect predict pool.csv --at new.csv --output predictions.csv",
          {{"Options",
            {{"at", "FILE", "predict this table's rows instead of the pool's"},
             {"checkpoint", "FILE", "use the labels, model and costs of this run on POOL"}}},
           table_options(),
           model_options()},
          execute_predict};
}

}  // namespace prospect
