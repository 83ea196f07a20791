#include "lookahead/predict.hpp"

#include "campaign/learner.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"

namespace prospect {
namespace {

void execute_predict(const Context& context) {
  Output output(context.arguments);
  const Inputs inputs = read_inputs(context);
  std::optional<Table> other;
  if (const auto path = context.arguments.text("at")) {
    other = read_table_like(*path, inputs.table, read_table_options(context.arguments));
  }

  Learner learner(inputs.pool, inputs.options, context.dispatcher, context.console.notes());
  learner.observe(inputs.observations);
  const Table& table = other ? *other : inputs.table;
  const Marginals at =
      predict(learner.model(), other ? share(inputs.scaling.apply(other->features)) : inputs.pool,
              context.dispatcher);

  (output.row_headings(table) << "p"
                              << "label"
                              << "latent_mean"
                              << "latent_variance")
      .end_row();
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
          {{"Options", {{"at", "FILE", "predict this table's rows instead of the pool's"}}},
           table_options(),
           model_options()},
          execute_predict};
}

}  // namespace prospect
