#include "density/search.hpp"

#include <fmt/format.h>

#include "numerics/optimise.hpp"
#include "numerics/ranking.hpp"
#include "prospect/error.hpp"

namespace prospect::density {
namespace {

/// A Suggestion without its query.
struct Assessment {
  double risk;
  double gain;
  std::optional<double> entropy;

  void fields(auto& archive) { archive(risk, gain, entropy); }
};

/// A task assesses one query.
struct AssessJob {
  static constexpr std::string_view kName = "assessing queries";

  QuerySearch step;
  std::vector<Query> queries;

  void fields(auto& archive) { archive(step, queries); }
  void prepare() { step.prepare(); }

  [[nodiscard]] Assessment run(Index task) const {
    const Suggestion one = step.lookahead().assess(queries[task]);
    return {one.risk, one.gain, one.entropy};
  }
};

/// A task climbs from one start by Nelder and Mead's simplex, and returns the query that it finds.
struct RefineJob {
  static constexpr std::string_view kName = "refining queries";

  QuerySearch step;
  Setup setup;
  std::vector<std::vector<double>> starts;  ///< These are points of the unit cube.
  double spacing;                           ///< The spacing of the scan that found the starts.

  void fields(auto& archive) { archive(step, setup, starts, spacing); }
  void prepare() { step.prepare(); }

  [[nodiscard]] Query run(Index task) const {
    const std::size_t size = starts[task].size();
    const auto objective = [&](Values unit) {
      return merit(step.lookahead().assess(setup.model->query_at(unit)));
    };
    const Box cube{std::vector(size, 0.0), std::vector(size, 1.0)};
    return setup.model->query_at(maximise_without_gradient(objective, starts[task], cube,
                                                           spacing / 2, 2e-3,
                                                           20 * static_cast<int>(size))
                                     .x);
  }
};

/// Returns the positions of the best `count` suggestions, best first.
Rows ranking(const std::vector<Suggestion>& all, Index count) {
  std::vector<double> merits(all.size());
  std::ranges::transform(all, merits.begin(), merit);
  if (std::ranges::any_of(merits, [](double value) { return std::isnan(value); })) {
    throw std::runtime_error("the model gave NaN; a density of zero must have the log -infinity");
  }
  return rank(merits, count);
}

}  // namespace

QuerySearch::QuerySearch(const Posterior& posterior)
    : setup_(posterior.setup()), cloud_(posterior.cloud()), seed_(posterior.seed("nodes")) {
  prepare();
}

void QuerySearch::prepare() {
  if (!lookahead_) lookahead_ = std::make_shared<const Lookahead>(setup_, cloud_, seed_);
}

std::vector<Suggestion> QuerySearch::assess(const std::vector<Query>& queries,
                                            Dispatcher& dispatcher) const {
  std::vector<Suggestion> all(queries.size());
  dispatcher.each(AssessJob{*this, queries}, std::ssize(queries),
                  [&](Index task, const Assessment& one) {
                    all[task] = {queries[task], one.risk, one.gain, one.entropy};
                  });
  return all;
}

// Risks have several local minima, so a coarse scan comes first. It takes in the faces of the cube,
// where the point and passive limits lie.
std::vector<Suggestion> QuerySearch::optimise(Dispatcher& dispatcher) const {
  constexpr Index kRefined = 3;
  const Index dimensions = setup_.model->search_dimensions();
  const Index side = dimensions == 1 ? 13 : dimensions == 2 ? 7 : 3;
  const double spacing = 1 / static_cast<double>(side - 1);
  std::vector<std::vector<double>> units;
  std::vector<Query> queries;
  for (Index cell = 0; cell < std::lround(std::pow(side, dimensions)); ++cell) {
    std::vector<double> unit;
    for (Index rest = cell; std::ssize(unit) < dimensions; rest /= side)
      unit.push_back(static_cast<double>(rest % side) * spacing);
    const Query query = setup_.model->query_at(unit);
    if (std::ranges::count(queries, query) > 0) continue;
    units.push_back(unit);
    queries.push_back(query);
  }
  std::vector<Suggestion> all = assess(queries, dispatcher);

  RefineJob job{*this, setup_, {}, spacing};
  for (const Index i : ranking(all, kRefined)) job.starts.push_back(units[i]);
  std::vector<Query> refined = dispatcher.map(job, std::ssize(job.starts));
  refined.push_back(setup_.model->passive());
  for (const Suggestion& one : assess(refined, dispatcher)) {
    if (std::ranges::count(all, one.query, &Suggestion::query) == 0) all.push_back(one);
  }
  return all;
}

std::vector<Suggestion> QuerySearch::best(std::vector<Query> queries, Index count,
                                          Dispatcher& dispatcher) const {
  const bool optimises = queries.empty() && setup_.options.search == Options::Search::kOptimise;
  if (queries.empty()) queries = setup_.model->candidates(setup_.options.resolution);
  if (queries.empty()) queries = {setup_.model->passive()};
  const std::vector<Suggestion> all =
      optimises ? optimise(dispatcher) : assess(queries, dispatcher);
  std::vector<Suggestion> chosen;
  for (const Index i : ranking(all, count)) chosen.push_back(all[i]);
  return chosen;
}

Suggestion suggest(const std::vector<Record>& records, const Options& options, int threads) {
  Dispatcher dispatcher(threads);
  Posterior posterior(Setup::of(options));
  for (const Record& record : records) {
    try {
      posterior.observe(record, dispatcher);
    } catch (const InputError& error) {
      throw InputError(fmt::format("records[{}]: {}", &record - records.data(), error.what()));
    }
  }
  return QuerySearch(posterior).best({}, 1, dispatcher)[0];
}

}  // namespace prospect::density
