#include "cli/model_source.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"

namespace prospect {
namespace {

/// Writes the predictions of a table, or of a piece of one. The first piece also gets the header.
void write_predictions(const Table& table, const SavedModel& model, const Predictions& at,
                       Output& output) {
  const Classes& classes = model.classes;
  const bool has_values = !at.value.empty();
  if (table.first_row == 0) {
    output.row_headings(table)
        .headings({"p", "label", "latent_mean", "latent_variance"})
        .headings(has_values ? Texts{"value", "value_sd"} : class_headings(classes))
        .end_row();
  }
  for (Index row = 0; row < table.rows(); ++row) {
    const Index decision = at.decisions[row];
    CsvWriter& csv = output.row_cells(table, row);
    if (model.has_classes()) {
      csv << at.of(row)[at.classes > 2 ? decision : 1] << classes.names[decision];
    } else {
      csv << ""
          << "";
    }
    write_classes(at.of(row), csv << at.latent_mean[row] << at.latent_variance[row]);
    if (has_values) csv << at.value[row] << at.value_sd[row];
    csv.end_row();
  }
  output.spill();
}

void predict_file(const Context& context, const SavedModel& model, const std::string& path,
                  Output& output) {
  const Notes notes = context.console.notes();
  read_pieces_like(path, model.pool, columns_for_model(model, context.arguments), notes,
                   [&](Table& piece) {
                     write_predictions(piece, model, predict_table(model, piece, notes), output);
                   });
}

void execute_predict(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  const std::optional<std::string> at = arguments.text("at");
  if (arguments.text("model")) {
    predict_file(context, read_saved_model(context), at ? *at : arguments.operand("table, or --at"),
                 output);
    return output.finish();
  }
  LabelledPool pool(context);
  const Learner learner = pool.take_learner();
  if (at || pool.inputs().bounds) {
    predict_file(context, pool.model_of(learner), at ? *at : arguments.operand("table, or --at"),
                 output);
  } else {
    write_predictions(pool.inputs().table, pool.model_of(learner), learner.predict(), output);
  }
  output.finish();
}

}  // namespace

Command predict_command() {
  return {
      "predict",
      "POOL",
      "classify rows with the labels so far",
      "Prints, for every row, the probability p of the positive class, the label of least\n"
      "expected cost, and the mean and variance of the latent function. With many classes these\n"
      "are of the decision's class, and p_NAME gives each class's probability. With --model,\n"
      "the table is --at or stands in place of POOL. A table given so may have any length.\n",
      "prospect predict pool.csv --at new.csv --output predictions.csv",
      {{"Options",
        {{"at", "FILE", "predict this table's rows instead of the pool's"},
         checkpoint_option(),
         saved_model_option(),
         bounds_option()}},
       leave_out(number_options(), {"draws"}),
       table_options(),
       model_options()},
      execute_predict};
}

}  // namespace prospect
