#include "lookahead/pair_sums.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/subnormals.hpp"
#include "lookahead/pair_kernel.hpp"

namespace prospect {
namespace {

constexpr Index kPanel = RowSet::kPanel;

template <class T>
struct Prepared {
  std::vector<Panel<T>> panels;  ///< One for each component.
  Side<T> side;
};

template <class T>
Prepared<T> prepare_panel(const Lookahead& problem, const RowSet& set, const Vector* weights,
                          Index index) {
  const Mixture& model = *problem.model;
  const std::span<const Index> rows = set.panel(index);
  const auto in_precision = [](auto&& value) {
    if constexpr (std::is_same_v<T, float>) {
      return narrow(value);
    } else {
      return std::forward<decltype(value)>(value);
    }
  };
  Prepared<T> prepared;
  Matrix means(model.size(), rows.size());
  Matrix variances(model.size(), rows.size());
  Matrix errors = Matrix::Zero(means.rows(), means.cols());
  for (Index i = 0; i < means.rows(); ++i) {
    Projection at = project(model[i].posterior, *set.table, rows);
    means.row(i) = at.mean;
    variances.row(i) = at.variance;
    if (std::is_same_v<T, float>)
      errors.row(i) = narrowing_error(model[i].posterior.prior, at.panel);
    prepared.panels.push_back(in_precision(std::move(at.panel)));
  }
  std::span<const double> panel_weights;
  if (weights != nullptr) panel_weights = {weights->data() + index * kPanel, rows.size()};
  prepared.side = in_precision(make_side(model, combine(model, means, variances),
                                         problem.criterion.costs, panel_weights, errors));
  return prepared;
}

/// The panels of one set, each made by the first thread that needs it: a rank prepares only those
/// that its tiles touch. Panels that a single tile uses are not kept.
template <class T>
class PanelCache {
 public:
  PanelCache() = default;
  PanelCache(Index count, bool keep) : slots_(keep ? count : 0) {}

  Shared<Prepared<T>> get(const Lookahead& problem, const RowSet& set, const Vector* weights,
                          Index index) const {
    if (slots_.empty()) return share(prepare_panel<T>(problem, set, weights, index));
    Slot& slot = slots_[index];
    const std::lock_guard lock(slot.mutex);
    if (!slot.panel) slot.panel = share(prepare_panel<T>(problem, set, weights, index));
    return slot.panel;
  }

 private:
  struct Slot {
    std::mutex mutex;
    Shared<Prepared<T>> panel;
  };
  mutable std::vector<Slot> slots_;
};

/// A task is one tile. In single precision, with the targets as candidates, only the tiles up to
/// the diagonal are run and each serves both directions.
template <class T>
struct TileJob {
  static constexpr bool kBounds = std::is_same_v<T, float>;
  static constexpr std::string_view kName = kBounds ? "looking ahead" : "looking ahead (exact)";

  Lookahead problem;
  PanelCache<T> candidate_panels{};
  PanelCache<T> target_panels{};

  void fields(auto& archive) { archive(problem); }

  [[nodiscard]] bool same_sets() const {
    return problem.candidates.table == problem.targets.table &&
           problem.candidates.rows == problem.targets.rows;
  }
  [[nodiscard]] bool symmetric() const { return kBounds && same_sets(); }

  [[nodiscard]] Index tiles() const {
    const Index panels = problem.candidates.panels();
    return symmetric() ? panels * (panels + 1) / 2 : panels * problem.targets.panels();
  }

  /// The candidate panel and the target panel.
  [[nodiscard]] std::pair<Index, Index> locate(Index tile) const {
    if (!symmetric()) return {tile / problem.targets.panels(), tile % problem.targets.panels()};
    const auto row = static_cast<Index>((std::sqrt(8 * static_cast<double>(tile) + 1) - 1) / 2);
    return {row, tile - row * (row + 1) / 2};
  }

  void prepare() {
    candidate_panels = {problem.candidates.panels(), problem.targets.panels() > 1};
    target_panels = {problem.targets.panels(), problem.candidates.panels() > 1 || same_sets()};
  }

  void add(Index task, Sums sums) const {
    const FlushSubnormals flush;
    const auto [q_panel, x_panel] = locate(task);
    const auto target_panel = [&](Index index) {
      return target_panels.get(problem, problem.targets, problem.weights.get(), index);
    };
    const auto x = target_panel(x_panel);
    const auto q = same_sets()
                       ? target_panel(q_panel)
                       : candidate_panels.get(problem, problem.candidates, nullptr, q_panel);

    Rows self(q->side.size());
    for (Index i = 0; i < q->side.size(); ++i) {
      const Index position = problem.targets.find(problem.candidates, q_panel * kPanel + i);
      self[i] = position >= 0 && position / kPanel == x_panel ? position % kPanel : -1;
    }
    const auto correlations = [&](Index i, Index first, Index count, Grid<T>& rho) {
      const Prior& prior = (*problem.model)[i].posterior.prior;
      correlation_tile(prior, q->panels[i], first, count, x->panels[i], rho);
    };
    const Tile<T> tile{q->side, x->side, correlations, self};

    std::vector<double> gains(q->side.size());
    std::vector<double> mirrored(symmetric() && q_panel != x_panel ? x->side.size() : 0);
    if constexpr (kBounds) {
      screened_bounds(tile, gains, mirrored);
    } else if (problem.criterion.sparse()) {
      screened_gains(tile, gains);
    } else {
      dense_gains(problem.criterion, tile, gains);
    }
    const double round_up = kBounds ? 2 * Sums::kQuantum : 0;
    for (Index i = 0; i < std::ssize(gains); ++i)
      sums.add(q_panel * kPanel + i, gains[i] + round_up);
    for (Index i = 0; i < std::ssize(mirrored); ++i) {
      sums.add(x_panel * kPanel + i, mirrored[i] + round_up);
    }
  }
};

template <class T>
Vector sum_tiles(const Lookahead& problem, Dispatcher& dispatcher) {
  TileJob<T> job{problem};
  const Index tiles = job.tiles();
  const auto sums = dispatcher.sum(std::move(job), tiles, problem.candidates.size());
  return problem.criterion.unit() * Eigen::Map<const Vector>(sums.data(), std::ssize(sums));
}

}  // namespace

Vector pair_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  return sum_tiles<double>(problem, dispatcher);
}

bool can_bound(const Lookahead& problem) {
  if (!problem.criterion.sparse()) return false;
  // Only speed is at stake: with rho in doubt by more than this, few candidates could be ruled
  // out. A sample of the targets will do.
  constexpr double kLargestDoubt = 0.02;
  constexpr Index kSample = 32;
  const Rows& targets = *problem.targets.rows;
  Rows sample;
  for (Index i = 0; i < std::ssize(targets); i += divide_up(std::ssize(targets), kSample)) {
    sample.push_back(targets[i]);
  }
  return std::ranges::all_of(*problem.model, [&](const Component& component) {
    const Projection at = project(component.posterior, *problem.targets.table, sample);
    const double typical = narrowing_error(component.posterior.prior, at.panel).sum() /
                           static_cast<double>(std::max<std::size_t>(sample.size(), 1));
    return typical * typical < kLargestDoubt;
  });
}

Vector gain_bounds(const Lookahead& problem, Dispatcher& dispatcher) {
  // Bounding every target takes half the pairs, so it pays once most targets are candidates.
  const auto& [model, candidates, targets, weights, criterion] = problem;
  Rows positions(candidates.size());
  for (Index q = 0; q < candidates.size(); ++q) positions[q] = targets.find(candidates, q);
  if (2 * candidates.size() <= targets.size() || std::ranges::count(positions, -1) > 0) {
    return sum_tiles<float>(problem, dispatcher);
  }
  return sum_tiles<float>({model, targets, targets, weights, criterion}, dispatcher)(positions);
}

}  // namespace prospect
