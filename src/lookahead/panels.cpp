#include "lookahead/panels.hpp"

namespace prospect {

template <class S>
Prepared<S> PanelCache<S>::prepare(Index index) const {
  constexpr bool kSeries = std::is_same_v<S, Series>;
  const Mixture& model = *problem_.model;
  const RowSet& set = role_ == Role::kTarget ? problem_.targets : problem_.candidates;
  const std::span<const Index> rows = set.panel(index);
  const Matrix moments = (*set.moments)(rows, kAll);

  Prepared<S> prepared;
  Matrix errors(kSeries && form_ == Form::kWhitened ? model.size() : 0, rows.size());
  for (Index i = 0; i < std::ssize(model); ++i) {
    const Posterior& posterior = model[i].posterior;
    Panel<double> panel =
        make_panel(posterior, *set.table, rows, moments.col(variance_of(i)), form_, role_);
    if constexpr (kSeries) {
      if (errors.rows() > 0) errors.row(i) = narrowing_error(posterior.prior.covariance, panel);
      prepared.panels.push_back(narrow(std::move(panel)));
    } else {
      prepared.panels.push_back(std::move(panel));
    }
  }

  std::vector<double> weights(role_ == Role::kTarget ? rows.size() : 0);
  for (Index x = 0; x < std::ssize(weights); ++x)
    weights[x] = problem_.weight(index * RowSet::kPanel + x);
  RowTerms terms = make_row_terms(model, role_, moments, problem_.criterion.costs, weights);
  if constexpr (kSeries) {
    prepared.terms = expand(terms, errors);
  } else {
    prepared.terms = std::move(terms);
  }
  return prepared;
}

template <class S>
Shared<Prepared<S>> PanelCache<S>::get(Index index, bool keep) const {
  if (slots_.empty() || !keep) return share(prepare(index));
  Slot& slot = slots_[index % std::ssize(slots_)];
  const std::lock_guard lock(slot.mutex);
  if (slot.index != index) {
    slot.panel = share(prepare(index));
    slot.index = index;
  }
  return slot.panel;
}

template class PanelCache<RowTerms>;
template class PanelCache<Series>;

}  // namespace prospect
