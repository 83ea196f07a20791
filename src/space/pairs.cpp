#include "space/pairs.hpp"

#include <fmt/format.h>

#include <set>

#include "base/random.hpp"
#include "model/features.hpp"

namespace prospect {
namespace {

constexpr Index kFewPairs = 2000;  ///< Up to this many pairs, all are used and none is sampled.
constexpr Index kShortlist = 500;  ///< The number of candidates by BALD score, and at random.
constexpr Index kMostScanned = 10'000;  ///< The most items in a scan, which takes quadratic time.

Index pairs_among(Index items) { return items * (items - 1) / 2; }

/// Returns all pairs if they are few, and otherwise the distinct ones among `count` random draws.
std::set<Pair> sample_pairs(Index items, Index count, Rng rng) {
  std::set<Pair> pairs;
  const bool few = pairs_among(items) <= kFewPairs;
  for (Index b = 1; few && b < items; ++b) {
    for (Index a = 0; a < b; ++a) pairs.insert({a, b});
  }
  for (Index i = 0; !few && i < count; ++i) {
    const Rows two = rng.sample(items, 2);
    pairs.insert({std::min(two[0], two[1]), std::max(two[0], two[1])});
  }
  return pairs;
}

std::vector<Pair> pairs_of(const std::vector<Query>& queries) {
  std::vector<Pair> pairs;
  pairs.reserve(queries.size());
  for (const Query& query : queries) pairs.push_back({query.rows[0], query.rows[1]});
  return pairs;
}

void warn_of_duplicates(const MappedMatrix& items, const Features& given, const Notes& notes) {
  Rows order = consecutive(items.rows());
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(items.row(a), items.row(b));
  });
  const auto duplicate = std::ranges::adjacent_find(
      order, [&](Index a, Index b) { return items.row(a) == items.row(b); });
  if (duplicate == order.end()) return;
  notes(fmt::format(
      "warning: items with the same features, such as {} and {}, get one utility whatever the "
      "judgements say; to tell them apart, give the id column to --categorical too",
      place_of(given, duplicate[0]), place_of(given, duplicate[1])));
}

class ItemPairs : public Space {
 public:
  explicit ItemPairs(SharedMatrix items) : items_(std::move(items)) {}

  /// A pair is kept with its lower row first.
  [[nodiscard]] Answer checked(Answer answer) const override {
    Rows& rows = answer.query.rows;
    if (rows.size() != 2 || rows[0] == rows[1] || !answer.query.point.empty())
      throw InputError("a query of pairs is two different items; make it with Query::pair()");
    for (const Index row : rows) require_row(row, items_->rows(), "a query");
    return rows[0] < rows[1] ? answer : Answer{Query::pair(rows[1], rows[0]), 1 - answer.label};
  }

  Rows place(const std::vector<Query>& queries, PoolState& state) const override {
    return state.append(pair_rows(*items_, pairs_of(queries)));
  }

  [[nodiscard]] double size() const override {
    return static_cast<double>(pairs_among(items_->rows()));
  }

  /// A pair that has been judged is chosen again only once there is no other.
  [[nodiscard]] std::vector<Pick> choose(const AskRequest& request) const override {
    std::set<Pair> barred;
    for (const auto* queries : {&request.pending, &request.skipped})
      std::ranges::copy(pairs_of(*queries), std::inserter(barred, barred.end()));
    std::vector<Pair> asked(barred.begin(), barred.end());
    for (const auto& [query, label, value] : request.answers)
      asked.push_back({query.rows.at(0), query.rows.at(1)});
    std::ranges::sort(asked);

    const std::set<Pair> offered = shortlist(asked, request);
    std::vector<Pair> pairs;
    std::ranges::set_difference(offered, asked, std::back_inserter(pairs));
    if (pairs.empty()) std::ranges::set_difference(offered, barred, std::back_inserter(pairs));

    PoolState state = request.state;
    state.pending = place(request.pending, state);
    const Index first = state.pool->rows();
    state.append(pair_rows(*items_, pairs));
    state.predict(request.dispatcher);
    std::vector<Pick> picks;
    for (const ScoredRow& one :
         prospect::choose(request.strategy, state, request.count, request.dispatcher)) {
      const auto [a, b] = pairs[one.row - first];
      picks.push_back(pick_of(Query::pair(a, b), one, state));
    }
    return picks;
  }

 private:
  /// Returns the candidates: all pairs if they are few, and otherwise some random ones and, if the
  /// strategy uses the model, those with the best BALD scores.
  [[nodiscard]] std::set<Pair> shortlist(const std::vector<Pair>& asked,
                                         const AskRequest& request) const {
    const Index items = items_->rows();
    const StrategyTraits& traits = request.strategy.traits();
    Rng rng(stream_seed(request.state.seed, "pairs", 0, std::ssize(asked)));
    std::set<Pair> pairs =
        sample_pairs(items, kShortlist + std::min(request.count, pairs_among(items)), rng);
    if (pairs_among(items) <= kFewPairs || !traits.uses_model) return pairs;

    const About about = traits.smooth.value_or(SmoothObjective()).about.value_or(About::kFunction);
    const Rows scanned = united(rng.sample(items, std::min(items, kMostScanned)), {});
    const Shared<Mixture> utility = share(of_items(*request.state.classifiers[0].mixture));
    for (const Pair& pair : most_informative_pairs(utility, items_, scanned, asked, about,
                                                   kShortlist, request.dispatcher))
      pairs.insert(pair);
    return pairs;
  }

  SharedMatrix items_;
};

}  // namespace

Matrix pair_rows(const MatrixView& items, const std::vector<Pair>& pairs) {
  Matrix rows(pairs.size(), 2 * items.cols());
  for (Index i = 0; i < rows.rows(); ++i)
    rows.row(i) << items.row(pairs[i][0]), items.row(pairs[i][1]);
  return rows;
}

ScaledProblem set_up(PairSpace pairs, const SetUpRequest& request) {
  const Problem& given = request.problem;
  if (given.classes != 2 || !given.labels.empty() || !given.excluded.empty() ||
      !given.targets.values.empty() || request.model.mean.value_or(0) != 0) {
    throw InputError(
        "pairs have two classes, and no labels of single rows, exclusions, targets or --mean; "
        "give the judgements to tell()");
  }
  const Features named{.place = pairs.items.place};
  ScaledProblem problem = scale_table(std::move(pairs.items), "the table of items", request);
  const MappedMatrix& items = *problem.rows;
  if (items.rows() < 2) throw InputError("there is one item; it takes two to compare");
  warn_of_duplicates(items, named, request.notes);
  if (items.rows() > kMostScanned)
    request.notes(fmt::format("each choice looks at {} of the items, drawn anew", kMostScanned));

  const std::set<Pair> targets =
      sample_pairs(items.rows(), 1000, Rng(stream_seed(0, "target pairs")));
  problem.kind = ScaledProblem::Kind::kPairs;
  problem.space = std::make_shared<ItemPairs>(problem.rows);
  problem.blank.pool = freeze(pair_rows(items, {}));
  problem.blank.targets = freeze(pair_rows(items, {targets.begin(), targets.end()}));
  return problem;
}

}  // namespace prospect
