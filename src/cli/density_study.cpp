#include "study/density_study.hpp"

#include <fmt/format.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/density_options.hpp"
#include "cli/output.hpp"
#include "cli/runs_options.hpp"
#include "cli/shared_options.hpp"
#include "study/metrics.hpp"

namespace prospect {
namespace {

void write_costs(const density::StudyResults& results, CsvWriter& csv) {
  csv.headings({"strategy", "step", "median_cost", "lower_quartile", "upper_quartile", "mean_cost",
                "mean_cost_se", "median_excess", "mean_bayes_cost", "median_risk"})
      .end_row();
  const Vector bayes = results.bayes.col(0);
  for (std::size_t i = 0; i < results.curves.size(); ++i) {
    const auto& curves = results.curves[i];
    for (Index step = 0; step < curves.cost.cols(); ++step) {
      const Spread cost = spread_of(curves.cost.col(step));
      csv << results.strategies[i] << step << cost.median << cost.lower_quartile
          << cost.upper_quartile << cost.mean << cost.standard_error
          << spread_of(curves.cost.col(step) - bayes).median << spread_of(bayes).mean
          << spread_of(curves.risk.col(step)).median;
      csv.end_row();
    }
  }
}

void execute_density_study(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  const density::Setup setup = read_setup(arguments);
  density::StudyOptions study;
  study.runs = read_runs(context);
  study.queries = arguments.count("queries", 1, 100'000).value_or(study.queries);
  if (const auto listed = arguments.text("strategies")) study.strategies = split(*listed, ',');
  study.truth = finite_numbers("truth", arguments.text("truth").value_or(""));
  study.candidates = read_candidates(arguments, read_checkpoint_reading(arguments), setup);
  const density::StudyResults results = density::run_study(setup, study, context.dispatcher);
  Index wasted = 0;
  for (const auto& one : results.curves)
    wasted += (one.x.array().isNaN() && !one.cost.array().isNaN()).rightCols(study.queries).count();
  if (wasted > 0) {
    context.console.note(
        fmt::format("{} records were impossible under the learner's posterior, and were passed "
                    "over; raise --resolution or --particles",
                    wasted));
  }
  write_costs(results, output.csv());
  output.finish();
}

}  // namespace

Command density_study_command() {
  return {
      "density study",
      "--model NAME",
      "compare active and passive sampling in simulation",
      "Prints, for each strategy and step, what its decisions really cost over the runs. The\n"
      "excess is over the Bayes cost, and the risk is what the learner itself expects.\n\n" +
          describe_models(),
      "prospect density study --model high-low --truth 0.2375,0.1875 --runs 100 --checkpoint "
      "study.h5",
      density_options({{"Options",
                        {{"queries", "Q", "records in each run (default 30)"},
                         {"truth", "A,B",
                          "the world's parameters (default: drawn from the prior for each run)"},
                         {"strategies", "A,B", "active, passive, or active,passive (default)"}}},
                       runs_options()}),
      execute_density_study,
      Stop::kNow};
}

}  // namespace prospect
