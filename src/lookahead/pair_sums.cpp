#include "lookahead/pair_sums.hpp"

#include <array>
#include <optional>

#include "lookahead/pair_kernel.hpp"
#include "lookahead/panels.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

constexpr Index kPanel = RowSet::kPanel;

/// What a job sums: pair_gains(), gain_bounds() or gain_estimates().
enum class Pass { kExact, kBounds, kEstimates };

/// A task is one panel of candidates against a group of target panels. Consecutive tasks have the
/// same group, so a rank prepares it once for many tiles.
///
/// For bounds with the targets as candidates, only the tiles up to the diagonal are run and each
/// serves both directions. The rows may then be in any order.
template <Pass kPass>
struct TileJob {
  using S = std::conditional_t<kPass == Pass::kExact, RowTerms, Series>;

  static constexpr std::string_view kName =
      std::array{"scoring", "bounding", "racing"}[static_cast<int>(kPass)];

  Lookahead problem;
  std::optional<PanelCache<S>> candidate_panels{};
  std::optional<PanelCache<S>> target_panels{};
  Rows first_tasks{};  ///< The first task of each group, and then the number of tasks.

  void fields(auto& archive) { archive(problem); }
  [[nodiscard]] Index pairs() const { return problem.pairs(); }

  [[nodiscard]] bool symmetric() const {
    const auto answer_is_event = [](const Component& one) {
      return one.posterior.prior.event == one.posterior.prior.likelihood.positive;
    };
    return kPass == Pass::kBounds && problem.candidates == problem.targets &&
           std::ranges::all_of(*problem.model, answer_is_event);
  }

  /// Small problems get small groups, so that there are tasks enough to share out.
  [[nodiscard]] Index group_size() const {
    const Index tiles = problem.candidates.panels() * problem.targets.panels();
    return std::clamp<Index>(tiles / 64, 1, PanelCache<S>::kMostKept / 2);
  }

  /// Groups go from the last to the first: the tasks of a symmetric job then end in a long run of
  /// one group, and the small batches of tasks that are handed out last need no new panels.
  [[nodiscard]] Index first_panel(Index group) const {
    return (divide_up(problem.targets.panels(), group_size()) - 1 - group) * group_size();
  }

  [[nodiscard]] Rows count_tasks() const {
    Rows firsts = {0};
    for (Index group = 0; first_panel(group) >= 0; ++group) {
      firsts.push_back(firsts.back() + problem.candidates.panels() -
                       (symmetric() ? first_panel(group) : 0));
    }
    return firsts;
  }

  void prepare() {
    // The larger set takes the cheap form. Exact scores always split one way, so that a candidate's
    // bits do not depend on which other candidates are scored.
    const bool few_candidates =
        kPass == Pass::kExact || problem.candidates.size() < problem.targets.size();
    const auto open = [&](Role role, const RowSet& own, const RowSet& other) {
      const bool of_targets = role == Role::kTarget;
      const Form form = kPass == Pass::kBounds         ? Form::kWhitened
                        : of_targets == few_candidates ? Form::kCovariance
                                                       : Form::kSolved;
      const bool reused =
          of_targets ? other.panels() > 1 || symmetric() : own.panels() <= PanelCache<S>::kMostKept;
      return PanelCache<S>(problem, role, form, reused ? PanelCache<S>::kMostKept : 0);
    };
    candidate_panels.emplace(open(Role::kCandidate, problem.candidates, problem.targets));
    target_panels.emplace(open(Role::kTarget, problem.targets, problem.candidates));
    first_tasks = count_tasks();
  }

  void add(Index task, Sums sums) const {
    const FlushSubnormals flush;
    const Index group = std::ranges::upper_bound(first_tasks, task) - first_tasks.begin() - 1;
    const Index q_panel = problem.candidates.panels() - 1 - (task - first_tasks[group]);
    const Index end = std::min(first_panel(group) + group_size(),
                               symmetric() ? q_panel + 1 : problem.targets.panels());
    const auto q = symmetric() ? target_panels->get(
                                     q_panel, problem.targets.panels() <= PanelCache<S>::kMostKept)
                               : candidate_panels->get(q_panel);
    const Rows selves =
        symmetric() ? consecutive(q->terms.size(), q_panel * kPanel)
                    : problem.targets.find(problem.candidates, problem.candidates.panel(q_panel));
    for (Index x_panel = first_panel(group); x_panel < end; ++x_panel) {
      Rows self = selves;
      for (Index& x : self) x = x >= 0 && x / kPanel == x_panel ? x % kPanel : -1;
      std::vector<double> gains(self.size());
      const auto x = target_panels->get(x_panel);
      std::vector<double> mirrored(symmetric() && q_panel != x_panel ? x->terms.size() : 0);
      run_tile(*q, *x, self, gains, mirrored);

      const double round_up = kPass == Pass::kBounds ? 2 * Sums::kQuantum : 0;
      for (Index i = 0; i < std::ssize(gains); ++i)
        sums.add(q_panel * kPanel + i, gains[i] + round_up);
      for (Index i = 0; i < std::ssize(mirrored); ++i)
        sums.add(x_panel * kPanel + i, mirrored[i] + round_up);
    }
  }

  void run_tile(const Prepared<S>& q, const Prepared<S>& x, const Rows& self,
                std::span<double> gains, std::span<double> mirrored) const {
    const Criterion& criterion = problem.criterion;
    const auto correlations = [&](Index i, Index first, Index count,
                                  PaddedMatrix<typename S::Number>& rho) {
      correlation_tile((*problem.model)[i].posterior.prior.covariance, q.panels[i], first, count,
                       x.panels[i], rho);
    };
    const Tile<S> tile{q.terms, x.terms, correlations, self};
    if constexpr (kPass != Pass::kExact) {
      const bool none_flips =
          q.terms.sigma_over_tail * x.terms.sigma_over_margin < 1 &&
          (mirrored.empty() || x.terms.sigma_over_tail * q.terms.sigma_over_margin < 1);
      if (!criterion.gains_only_by_flips() || !none_flips)
        series_gains(criterion.loss, tile, gains, mirrored);
    } else if (criterion.sparse()) {
      screened_gains(tile, gains);
    } else {
      dense_gains(criterion, tile, gains);
    }
  }
};

template <Pass kPass>
Vector sum_tiles(const Lookahead& problem, Dispatcher& dispatcher) {
  TileJob<kPass> job{problem};
  const Index tasks = job.count_tasks().back();
  const auto sums = dispatcher.sum(std::move(job), tasks, problem.candidates.size());
  return problem.criterion.unit() * Eigen::Map<const Vector>(sums.data(), std::ssize(sums));
}

/// Returns whether enough tiles could be skipped to pay for sorting. The share of such tiles is the
/// square of the share of rows that the model is sure of.
bool many_are_sure(const RowSet& targets, const Marginals& at) {
  constexpr Index kSample = 256;
  constexpr double kSure = 0.02;
  Index sure = 0;
  for (Index i = 0; i < kSample; ++i) {
    const Index row = (*targets.rows)[i * targets.size() / kSample];
    sure += std::min(at.p[row], at.not_p[row]) < kSure ? 1 : 0;
  }
  return 4 * sure > kSample;
}

/// Returns each target's place once they are sorted by the binary exponent of min(p, 1 - p), in one
/// pass. Panels then hold rows that are about equally sure, and whole tiles of sure rows can be
/// skipped.
Rows places_by_doubt(const RowSet& targets, const Marginals& at) {
  constexpr int kBuckets = 64;
  Rows places(targets.size());
  std::array<Index, kBuckets + 1> next{};
  for (Index x = 0; x < targets.size(); ++x) {
    const Index row = (*targets.rows)[x];
    const double doubt = std::min(at.p[row], at.not_p[row]);
    places[x] = std::clamp(-std::ilogb(doubt * doubt + 1e-30), 0, kBuckets - 1);
    ++next[places[x] + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  for (Index& place : places) place = next[place]++;
  return places;
}

/// Returns whether single precision moves rho only a little, judged on a sample of the targets.
bool has_small_rounding_error(const Lookahead& problem) {
  // With a larger error in rho than this, few candidates could be ruled out.
  constexpr double kLargestError = 0.02;
  constexpr Index kSample = 32;
  if (problem.model->front().posterior.prior.covariance.of_pairs) return false;
  const Rows& targets = *problem.targets.rows;
  Rows sample;
  for (Index i = 0; i < std::ssize(targets); i += divide_up(std::ssize(targets), kSample)) {
    sample.push_back(targets[i]);
  }
  for (Index i = 0; i < std::ssize(*problem.model) && !sample.empty(); ++i) {
    const Posterior& posterior = (*problem.model)[i].posterior;
    const Vector variances = (*problem.targets.moments)(sample, variance_of(i));
    const Panel<double> panel =
        make_panel(posterior, *problem.targets.table, sample, variances, Form::kCovariance);
    if (std::pow(narrowing_error(posterior.prior.covariance, panel).mean(), 2) > kLargestError)
      return false;
  }
  return true;
}

}  // namespace

Vector pair_gains(const Lookahead& problem, Dispatcher& dispatcher) {
  return sum_tiles<Pass::kExact>(problem, dispatcher);
}

bool resolve_in_float(const std::vector<Lookahead>& problems) {
  return std::ranges::all_of(problems, has_small_rounding_error);
}

Vector gain_bounds(const Lookahead& problem, Dispatcher& dispatcher) {
  // Bounding every target takes half the pairs, so it pays once most targets are candidates.

  const RowSet& targets = problem.targets;
  const bool sorts =
      !problem.weights && targets.panels() > 2 && many_are_sure(targets, *targets.marginals);
  if (!sorts && problem.candidates == targets) return sum_tiles<Pass::kBounds>(problem, dispatcher);
  Rows positions = targets.find(problem.candidates, *problem.candidates.rows);
  if (2 * std::ssize(positions) <= targets.size() || std::ranges::count(positions, -1) > 0) {
    return sum_tiles<Pass::kBounds>(problem, dispatcher);
  }
  if (!sorts) {
    return sum_tiles<Pass::kBounds>(
        {problem.model, targets, targets, problem.criterion, problem.weights},
        dispatcher)(positions);
  }
  const Rows places = places_by_doubt(targets, *targets.marginals);
  Rows rows(targets.size());
  for (Index x = 0; x < targets.size(); ++x) rows[places[x]] = (*targets.rows)[x];
  for (Index& position : positions) position = places[position];
  const RowSet sorted{targets.table, share(std::move(rows)), targets.moments, targets.marginals};
  return sum_tiles<Pass::kBounds>({problem.model, sorted, sorted, problem.criterion},
                                  dispatcher)(positions);
}

Vector gain_estimates(const Lookahead& problem, Dispatcher& dispatcher) {
  return sum_tiles<Pass::kEstimates>(problem, dispatcher);
}

}  // namespace prospect
