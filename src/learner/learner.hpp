#pragma once

#include "model/hyperprior.hpp"
#include "strategy/choose.hpp"

namespace prospect {

/// What a learner is up against, besides its pool. All rows are already scaled.
struct Setting {
  std::optional<CostMatrix> costs{};  ///< By default two classes, at the options' costs.
  SharedMatrix targets{};             ///< By default the pool's unlabelled rows.
  SharedMatrix typical{};             ///< The rows that set the hyperprior; by default the pool.
  bool each_class = false;            ///< A classifier for each class, even of two.
};

/// The labels so far and the classifiers fitted to them. It lives on the master, and a copy is
/// cheap.
class Learner {
 public:
  /// Starts with no labels. Throws InputError.
  Learner(SharedMatrix pool, const Options& options, Dispatcher& dispatcher, Notes notes,
          const Setting& setting = {});

  /// Adds labels and fits again. A fixed model starts from its present sites.
  void observe(const std::vector<Label>& more);

  /// Likewise for rows that the pool does not have yet.
  void observe_new(const Examples& more);

  /// Takes back the last label.
  void retract();

  /// Takes models that were fitted to these labels earlier.
  void restore(std::vector<Label> labels, const Models& models);

  /// Appends to the pool, and returns the new rows' numbers. For queries that are made, not picked.
  Rows add_rows(const MatrixView& rows);

  void set_targets(SharedMatrix targets);

  /// For when another class has turned up.
  void set_costs(CostMatrix costs);

  [[nodiscard]] const MappedMatrix& pool() const { return *step_.pool; }
  [[nodiscard]] const CostMatrix& costs() const { return step_.costs; }
  [[nodiscard]] const std::vector<Label>& labels() const { return step_.labels; }
  [[nodiscard]] Examples examples() const { return Examples::of(pool(), labels()); }
  [[nodiscard]] Models models() const;

  /// The classifiers with `table` as their pool.
  [[nodiscard]] Classifiers predict(const SharedMatrix& table) const;

  /// The present state. Its marginals are computed when first needed after each change.
  Step step(Rows waiting = {}, Rows excluded = {});

 private:
  void fit_again(bool warm);

  Shared<Hyperprior> hyperprior_;
  std::uint64_t seed_;
  bool each_class_;
  Dispatcher* dispatcher_;
  Step step_;
};

/// The model that the options call for: to ask about hyperparameters is to ask which features
/// matter, unless lengths are given.
ModelOptions model_for(const Options& options, const MatrixView& pool);

}  // namespace prospect
