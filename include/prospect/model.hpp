// A fitted model, which predicts new rows without the Learner that made it.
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

/// A model's predictions for some rows, in the order of those rows.
struct Predictions {
  std::int64_t classes = 2;
  std::vector<double> probabilities{};    ///< The probability of each class, row by row.
  std::vector<std::int64_t> decisions{};  ///< The class of least expected cost, for each row.
  /// The posterior mean of the latent function at each row. With more than two classes, it is the
  /// latent function of the decided class. For pairs it is the item's utility.
  std::vector<double> latent_mean{};
  std::vector<double> latent_variance{};  ///< The posterior variance of that function at each row.
  /// The predicted answer at each row, without its noise. It is empty unless the problem has
  /// Numbers. The latent moments are then the mean and the variance of this prediction.
  std::vector<double> value{};
  std::vector<double> value_sd{};  ///< The posterior standard deviation of each `value`.

  /// Returns the probability of each class at one row.
  [[nodiscard]] std::span<const double> of(std::int64_t row) const {
    return std::span(probabilities).subspan(row * classes, classes);
  }
};

/// An immutable fitted model. A copy is cheap, and needs neither the pool nor the Learner. A Model
/// works on its Learner's Runtime. Several threads may use it at once, unless Runtime::ranks is
/// set.
class Model {
 public:
  /// This constructor and fitted() are for prospect's own use. Get a Model from Learner::model().
  explicit Model(std::shared_ptr<const FittedModel> fitted) : fitted_(std::move(fitted)) {}
  [[nodiscard]] const FittedModel& fitted() const { return *fitted_; }

  [[nodiscard]] std::int64_t classes() const;

  /// Returns the number of features that predict() expects in each row.
  [[nodiscard]] std::int64_t columns() const;

  /// Predicts rows that are in the caller's units. For a model of pairs, each row is a single item.
  /// Throws InputError unless the rows have columns() features, all finite.
  [[nodiscard]] Predictions predict(Features rows) const;

  /// Returns the model that results if `row` has the class `label` and the hyperparameters stay as
  /// they are. This is the update that the strategy "expected-cost:update=refit" imagines. Throws
  /// InputError for a model of pairs.
  [[nodiscard]] Model given(std::span<const double> row, std::int64_t label) const;

  /// Returns the probability that each feature matters, or with ModelOptions::pca, each principal
  /// component. All are 1 unless ModelOptions::relevance was set or the strategy is
  /// "bald:about=hyperparameters".
  [[nodiscard]] std::vector<double> relevance() const;

 private:
  std::shared_ptr<const FittedModel> fitted_;
};

}  // namespace prospect
