#include "study/density_study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "density/rule.hpp"
#include "run/density_experiment.hpp"
#include "run/density_picture.hpp"
#include "store/matrices.hpp"

namespace prospect::density {
namespace {

using Curves = StudyResults::Curves;

/// Each curve's field in the file, with its member in the results.
constexpr std::array<std::pair<layout::Reals layout::Curves::*, Matrix Curves::*>, 3> kCurves = {
    {{&layout::Curves::cost, &Curves::cost},
     {&layout::Curves::risk, &Curves::risk},
     {&layout::Curves::x, &Curves::x}}};

/// Each task of a SimulateJob is one strategy's run in one simulated world.
struct SimulateJob {
  static constexpr std::string_view kName = "simulated density runs";

  struct Work {
    Index run;
    Index strategy;
  };

  struct Outcome {
    Matrix figures;  ///< A row for each of kCurves, and a column for each step.
    double bayes;    ///< The least possible cost in the run's world.

    void fields(auto& archive) { archive(figures, bayes); }
  };

  Setup setup;
  Index queries;
  Texts strategies;
  std::vector<double> truth;
  std::vector<Query> candidates;
  std::vector<Work> work;

  void fields(auto& archive) { archive(setup, queries, strategies, truth, candidates, work); }

  /// Makes one run, sets `outcome` to its figures, and returns its last posterior.
  Posterior simulate(Work one, Outcome& outcome) const {
    Setup own = setup;
    own.options.seed = stream_seed(setup.options.seed, "run", one.run);
    Rng rng(stream_seed(own.options.seed, "world"));
    DrawsFrom draws(rng);
    std::vector<double> theta = truth;
    theta.resize(setup.parameters());
    if (truth.empty()) setup.model->sample_prior(draws, theta);

    const TrueCost judge(own, theta);
    outcome = {Matrix::Constant(kCurves.size(), queries + 1, std::nan("")), judge.bayes_cost()};
    Posterior posterior(own);
    for (Index made = 0;; ++made) {
      const QuerySearch step(posterior);
      outcome.figures.col(made).head(2) << judge.cost(*posterior.cloud(), step.lookahead()),
          step.lookahead().present_risk();
      if (made == queries) return posterior;
      const Query query = strategies[one.strategy] == "active"
                              ? step.best(candidates, 1, Dispatcher::in_place())[0].query
                              : setup.model->passive();
      const Record record = own.draw(theta, query, draws);
      try {
        posterior.check(record);
      } catch (const InputError&) {
        continue;  // The truth lies between the cells or particles that are left.
      }
      posterior.observe(record, Dispatcher::in_place());
      outcome.figures(2, made + 1) = record.x[0];
    }
  }

  [[nodiscard]] Outcome run(Index task) const {
    Outcome outcome;
    simulate(work[task], outcome);
    return outcome;
  }
};

void validate(const Setup& setup, const StudyOptions& study) {
  for (const std::string& name : study.strategies) {
    if ((name == "active" || name == "passive") && std::ranges::count(study.strategies, name) == 1)
      continue;
    throw InputError(
        fmt::format("--strategies lists {}; give active, passive or active,passive", quote(name)));
  }
  if (study.strategies.empty())
    throw InputError("--strategies is empty; give active, passive or active,passive");
  if (study.truth.empty() || (std::ssize(study.truth) == setup.parameters() &&
                              setup.model->log_prior(study.truth) > kLogZero))
    return;
  throw InputError(fmt::format("--truth is {}; give values that the prior allows for {}",
                               fmt::join(study.truth, ","), quote_all(setup.names.parameters)));
}

}  // namespace

void StudyResults::store(Document& document) const {
  document.set(layout::kStrategies, strategies);
  document.set(layout::kTop.cost, to_array(bayes));
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (const auto& [field, curve] : kCurves)
      document.set(layout::curves(i).*field, to_array(curves[i].*curve));
  }
}

StudyResults StudyResults::load(const Document& document) {
  StudyResults results{
      document.get(layout::kStrategies), {}, to_matrix(document.matrix(layout::kTop.cost, 1))};
  const Index steps = document.get(layout::curves(0).cost).columns;
  document.require(steps > 1, layout::curves(0).cost);
  for (std::size_t i = 0; i < results.strategies.size(); ++i) {
    Curves& one = results.curves.emplace_back();
    for (const auto& [field, curve] : kCurves)
      one.*curve = to_matrix(document.array(layout::curves(i).*field, results.bayes.rows(), steps));
  }
  return results;
}

StudyResults run_study(const Setup& setup, const StudyOptions& study, Dispatcher& dispatcher) {
  validate(setup, study);
  Identity identity = identify(setup, study.candidates);
  identity[layout::option("queries")] = fmt::to_string(study.queries);
  identity[layout::option("strategies")] = fmt::format("{}", fmt::join(study.strategies, ","));
  identity[layout::option("truth")] = fmt::format("{}", fmt::join(study.truth, ","));
  StudyCheckpoint checkpoint(study.runs, FileKind::kDensityStudy, identity, dispatcher.ranks());
  Document& document = checkpoint.document();

  StudyResults results =
      checkpoint.resumed()
          ? StudyResults::load(document)
          : StudyResults{study.strategies, std::vector<Curves>(study.strategies.size()), {}};
  const auto extend = [&](Matrix& values, Index columns) {
    values.conservativeResizeLike(Matrix::Constant(study.runs.count, columns, std::nan("")));
  };
  extend(results.bayes, 1);
  for (Curves& one : results.curves) {
    for (const auto& [field, curve] : kCurves) extend(one.*curve, study.queries + 1);
  }

  SimulateJob job{setup, study.queries, study.strategies, study.truth, study.candidates, {}};
  for (Index run = study.runs.part; run < study.runs.count; run += study.runs.parts) {
    for (Index i = 0; i < std::ssize(results.curves); ++i) {
      if (std::isnan(results.curves[i].cost(run, 0))) job.work.push_back({run, i});
    }
  }
  const auto take = [&](Index task, const SimulateJob::Outcome& outcome) {
    const auto [run, strategy] = job.work[task];
    results.bayes(run, 0) = outcome.bayes;
    for (std::size_t i = 0; i < kCurves.size(); ++i)
      (results.curves[strategy].*kCurves.at(i).second).row(run) =
          outcome.figures.row(static_cast<Index>(i));
  };
  checkpoint.fill(dispatcher, job, std::ssize(job.work), take, [&] { results.store(document); });

  // The report shows the first run's last posterior, so that run is made once more for it.
  if (study.runs.part == 0 && !document.has(layout::density::kRule)) {
    checkpoint.save([&] {
      SimulateJob::Outcome ignored;
      store_picture(job.simulate({0, 0}, ignored), study.candidates, dispatcher, document);
    });
  }
  return results;
}

}  // namespace prospect::density
