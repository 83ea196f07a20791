#pragma once

#include "strategy/choose.hpp"

namespace prospect {

Labelled labelled_rows(const Matrix& table, const std::vector<Observation>& observations);

/// The labels so far and the model fitted to them. It lives on the master.
class Learner {
 public:
  /// What a checkpoint keeps of one component. With the labels, it gives the posterior bit for bit.
  struct Fit {
    double weight;
    Prior prior;
    Sites sites;
  };

  /// Starts with no labels. `pool` is already scaled.
  Learner(Shared<Matrix> pool, const Options& options, Dispatcher& dispatcher, Notes notes);

  /// Adds labels and fits again, starting from the present sites.
  void observe(const std::vector<Observation>& more);

  [[nodiscard]] std::vector<Fit> fits() const;
  void restore(std::vector<Observation> observations, const std::vector<Fit>& fits);

  [[nodiscard]] const Shared<Mixture>& model() const { return model_; }

  [[nodiscard]] Labelled labelled() const { return labelled_rows(*pool_, observations_); }

  /// Of every row of the pool. Computed when first needed after each fit.
  const Marginals& marginals();

  /// The mean expected cost over the unlabelled rows; 0 if there are none.
  double risk();

  /// The present state, for choose().
  Step step(Rows waiting = {}, Rows excluded = {});

 private:
  void set_model(Mixture model);

  Shared<Matrix> pool_;
  Costs costs_;
  std::uint64_t seed_;
  Dispatcher& dispatcher_;
  Notes notes_;
  std::vector<Observation> observations_;
  Shared<Mixture> model_;
  Shared<Marginals> marginals_;
};

}  // namespace prospect
