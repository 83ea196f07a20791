#include "space/pair_search.hpp"

#include <cmath>

#include "model/predict.hpp"
#include "numerics/normal.hpp"
#include "numerics/subnormals.hpp"

namespace prospect {
namespace {

struct BestPair {
  double score = -HUGE_VAL;
  Pair pair{};

  /// Ties go to the lowest rows, so the order of the offers does not matter.
  void offer(const BestPair& other) {
    if (other.score > score || (other.score == score && other.pair < pair)) *this = other;
  }
};

/// A task scores the pairs between one panel of items and itself or a later panel.
struct PairSearchJob {
  static constexpr std::string_view kName = "scoring pairs";

  Shared<Mixture> model;
  RowSet items;
  std::vector<Pair> barred;
  About about;
  std::vector<Pair> tiles;

  void fields(auto& archive) { archive(model, items, barred, about, tiles); }

  /// Returns the best pair for each item of the first panel, and then of the second.
  [[nodiscard]] std::vector<BestPair> run(Index task) const {
    const FlushSubnormals flush;
    const auto down = items.panel(tiles[task][0]);
    const auto across = items.panel(tiles[task][1]);
    const Matrix a = (*items.moments)(down, kAll);
    const Matrix b = (*items.moments)(across, kAll);
    std::vector<PaddedMatrix<double>> rho;
    for (Index i = 0; i < std::ssize(*model); ++i) {
      const Posterior& posterior = (*model)[i].posterior;
      const auto panel = [&](std::span<const Index> rows, const Matrix& moments) {
        return make_panel(posterior, *items.table, rows, moments.col(variance_of(i)),
                          Form::kWhitened);
      };
      correlation_tile(posterior.prior.covariance, panel(down, a), 0, a.rows(), panel(across, b),
                       rho.emplace_back(a.rows(), b.rows()));
    }

    std::vector<BestPair> best(a.rows() + b.rows());
    // The marginal of f(a) - f(b) under each component.
    std::vector<Gaussian> gaps(model->size());
    for (Index x = 0; x < a.rows(); ++x) {
      for (Index y = 0; y < b.rows(); ++y) {
        const Pair pair = {down[x], across[y]};
        if (pair[0] >= pair[1]) continue;
        double conditional_entropy = 0;
        for (Index i = 0; i < std::ssize(gaps); ++i) {
          const Prior& prior = (*model)[i].posterior.prior;
          const double v_a = a(x, variance_of(i));
          const double v_b = b(y, variance_of(i));
          const double c =
              rho[i][x][y] * std::sqrt(prior.event.variance(v_a) * prior.event.variance(v_b));
          gaps[i] = {a(x, mean_of(i)) - b(y, mean_of(i)), std::max(v_a + v_b - 2 * c, 0.0)};
          conditional_entropy +=
              (*model)[i].weight * entropy_left(about, prior.likelihood.positive, gaps[i]).value;
        }
        BestPair& of_b = best[a.rows() + y];
        // The score is h(p) - conditional_entropy, and h(p) <= 1.
        if (1 - conditional_entropy < std::min(best[x].score, of_b.score)) continue;
        double p = 0;
        for (Index i = 0; i < std::ssize(gaps); ++i) {
          const auto& [weight, posterior] = (*model)[i];
          p += weight * normal_cdf(posterior.prior.likelihood.positive.z(gaps[i]));
        }
        if (std::ranges::binary_search(barred, pair)) continue;
        const BestPair found{entropy_bits(p, std::max(1 - p, 0.0)) - conditional_entropy, pair};
        best[x].offer(found);
        of_b.offer(found);
      }
    }
    return best;
  }
};

}  // namespace

std::vector<Pair> most_informative_pairs(const Shared<Mixture>& model, const SharedMatrix& table,
                                         const Rows& items, const std::vector<Pair>& barred,
                                         About about, Index count, Dispatcher& dispatcher) {
  PairSearchJob job{
      model, {table, share(items), predict(model, table, dispatcher).moments}, barred, about, {}};
  for (Index i = 0; i < job.items.panels(); ++i) {
    for (Index j = i; j < job.items.panels(); ++j) job.tiles.push_back({i, j});
  }
  std::vector<BestPair> best(items.size());
  dispatcher.each(job, std::ssize(job.tiles), [&](Index task, const std::vector<BestPair>& found) {
    auto next = found.begin();
    for (const Index panel : job.tiles[task]) {
      for (Index i = 0; i < std::ssize(job.items.panel(panel)); ++i)
        best[panel * RowSet::kPanel + i].offer(*next++);
    }
  });

  std::erase_if(best, [](const BestPair& one) { return one.score == -HUGE_VAL; });
  std::ranges::sort(best, {}, [](const BestPair& one) { return std::pair(-one.score, one.pair); });
  std::vector<Pair> pairs;
  for (const BestPair& one : best) {
    if (std::ssize(pairs) < count && (pairs.empty() || pairs.back() != one.pair))
      pairs.push_back(one.pair);
  }
  return pairs;
}

}  // namespace prospect
