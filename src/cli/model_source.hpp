// The model that predict, evaluate and fit --save work with: that of POOL and its labels, that of a
// run's --checkpoint, or a saved one.
#pragma once

#include "cli/command.hpp"
#include "table/inputs.hpp"
#include "table/saved_model.hpp"

namespace prospect {

Option checkpoint_option();
Option saved_model_option();

/// A pool, with its own labels or with those of --checkpoint. Its members throw InputError.
class LabelledPool {
 public:
  /// Reads the files. The context must outlive it.
  explicit LabelledPool(const Context& context);

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }

  /// Returns the learner. It moves the features out of the inputs, so only one of take_learner()
  /// and take_model() may be called, and only once.
  Learner take_learner();

  /// Returns the learner's model, with the share of the pool's rows that repeat a fitted one.
  SavedModel take_model();

  /// Returns the model of the learner from take_learner(), without the share of repeated rows.
  [[nodiscard]] SavedModel model_of(const Learner& learner) const;

 private:
  const Context& context_;
  std::optional<Document> run_;
  Inputs inputs_;
};

/// Returns the model of a learner that was made from `inputs`. It records the options that name
/// columns, and leaves SavedModel::repeats unset.
SavedModel saved_model_of(const Inputs& inputs, const Learner& learner, const Arguments& arguments);

/// Returns the rows of its pool that a learner has fitted. There are none if its queries are
/// points.
Rows fitted_rows(const Learner& learner);

/// Reads --model. Any costs in the options replace the saved ones.
SavedModel read_saved_model(const Context& context);

/// Returns the options under which a table is read for the model.
TableOptions columns_for_model(const SavedModel& model, Arguments arguments);

/// Predicts a table that was read like the model's pool, and moves the features out of it.
Predictions predict_table(const SavedModel& model, Table& table, const Notes& notes);

}  // namespace prospect
