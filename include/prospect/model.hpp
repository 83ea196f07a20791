// A fitted classifier, apart from the Learner that made it.
//
//   const prospect::Model model = learner.model();
//   const prospect::Predictions at = model.predict({new_rows, 2});
//   std::cout << "class " << at.decisions[0] << ", with p = " << at.of(0)[at.decisions[0]] << '\n';
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "prospect/problem.hpp"

namespace prospect {

struct FittedModel;

/// What a model says of some rows.
struct Predictions {
  std::int64_t classes = 2;
  std::vector<double> probabilities{};    ///< The probability of each class, row by row.
  std::vector<std::int64_t> decisions{};  ///< The class of least expected cost, for each row.
  /// The moments of the latent function at each row. With more than two classes they are those of
  /// the decision's class. For pairs the latent function is the utility.
  std::vector<double> latent_mean{};
  std::vector<double> latent_variance{};
  /// Where answers are numbers, these hold the answer that is predicted, without its noise, and the
  /// doubt about it. The latent moments are then the same, as a mean and a variance.
  std::vector<double> value{};
  std::vector<double> value_sd{};

  /// Returns the probability of each class at one row.
  [[nodiscard]] std::span<const double> of(std::int64_t row) const {
    return std::span(probabilities).subspan(row * classes, classes);
  }
};

/// A Model never changes, and a copy of it is cheap. It needs neither the pool nor its Learner. It
/// works on the Learner's Runtime, and unless that has ranks, several threads may use it at once.
class Model {
 public:
  /// These two are for prospect's own use. Callers get a Model from Learner::model().
  explicit Model(std::shared_ptr<const FittedModel> fitted) : fitted_(std::move(fitted)) {}
  [[nodiscard]] const FittedModel& fitted() const { return *fitted_; }

  [[nodiscard]] std::int64_t classes() const;

  /// Returns the number of features that a row has, in the caller's units.
  [[nodiscard]] std::int64_t columns() const;

  /// Predicts rows in the caller's units; for a model of pairs they are single items. Throws
  /// InputError if they have another width than the problem's, or are not finite.
  [[nodiscard]] Predictions predict(Features rows) const;

  /// Returns the model as it would be if `row` had this label, with the hyperparameters as they
  /// are. It is the step that the lookahead imagines under "update=refit". Throws InputError for a
  /// model of pairs.
  [[nodiscard]] Model given(std::span<const double> row, std::int64_t label) const;

  /// Returns, for each feature that the model sees, the probability that it matters. All are 1
  /// unless ModelOptions::relevance was set, or the strategy asks about hyperparameters.
  [[nodiscard]] std::vector<double> relevance() const;

 private:
  std::shared_ptr<const FittedModel> fitted_;
};

}  // namespace prospect
