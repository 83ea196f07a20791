#pragma once

#include "gp/hyperprior.hpp"
#include "strategy/choose.hpp"

namespace prospect {

Labelled labelled_rows(const MatrixView& table, const std::vector<Observation>& observations);

/// The labels so far and the model fitted to them. It lives on the master.
class Learner {
 public:
  /// Starts with no labels. `pool` is already scaled, and so is `targets`, if they are a table of
  /// their own.
  Learner(Shared<Slab> pool, const Options& options, Dispatcher& dispatcher, Notes notes,
          Shared<Slab> targets = {});

  /// Adds labels and fits again. A fixed model starts from its present sites.
  void observe(const std::vector<Observation>& more);

  /// Takes back the last label.
  void retract();

  /// Takes a model that was fitted to these labels earlier.
  void restore(std::vector<Observation> observations, Mixture model);

  [[nodiscard]] const Shared<Mixture>& model() const { return step_.belief.model; }
  [[nodiscard]] const std::vector<Observation>& observations() const { return step_.observations; }
  [[nodiscard]] Labelled labelled() const { return labelled_rows(*step_.pool, step_.observations); }

  /// The present state. Its marginals are computed when first needed after each fit.
  Step step(Rows waiting = {}, Rows excluded = {});

 private:
  void fit_again(const Sites& start);

  Hyperprior hyperprior_;
  std::uint64_t seed_;
  Dispatcher& dispatcher_;

  Step step_;
};

}  // namespace prospect
