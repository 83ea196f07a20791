#include "cli/density_options.hpp"
#include "cli/loop.hpp"
#include "cli/loop_options.hpp"
#include "cli/shared_options.hpp"
#include "run/density_experiment.hpp"
#include "table/density_files.hpp"

namespace prospect {
namespace {

void execute_density_run(const Context& context) {
  const RunOptions options = read_run_options(context);
  if (options.stopping.label_cost && !options.stopping.population) {
    throw InputError(
        "--label-cost needs --population here: say how many decisions the rule will make");
  }
  CommandOracle oracle(read_command_options(context.arguments), context.dispatcher);
  Output output(context.arguments);
  const Reading reading = read_checkpoint_reading(context.arguments);
  const density::Posterior start = read_posterior(context, reading);
  const density::Setup& setup = start.setup();
  density::DensityExperiment experiment(start, read_candidates(context.arguments, reading, setup),
                                        context.dispatcher);

  (output.csv() << "step")
      .headings(setup.names.query)
      .headings(setup.names.inputs)
      .headings({"y", "risk", "saving"})
      .end_row();
  const auto write = [&](const Entry& entry, CsvWriter& csv) {
    const auto [query, x, y] = density::parse_answer(entry.query.point, entry.label, setup);
    for (const double value : query) csv << value;
    for (const double value : x) csv << value;
    csv << (y ? static_cast<double>(*y) : Entry::kUnknown) << entry.risk << entry.saving;
  };
  report_end(context, run_and_print(context, experiment, oracle, options, output, write), options);
  summarise(experiment.posterior(), density::QuerySearch(experiment.posterior()).lookahead(),
            context.console);
}

}  // namespace

Command density_run_command() {
  return {"density run",
          "--model NAME --oracle COMMAND --budget N --checkpoint F.h5",
          "run the whole loop with query densities",
          "The command gets the names and values of the query's parameters as two lines of CSV,\n"
          "draws an item, and answers x,y. Prints the whole history, which is also a file of\n"
          "records. The same command resumes a run that was stopped.\n\n" +
              describe_models(),
          "prospect density run --model high-low --oracle jobs/high_low_world.py --budget 30 "
          "--checkpoint run.h5",
          density_options(loop_options(
              {{"records", "FILE",
                "records known beforehand; they count in neither the history nor the budget"}})),
          execute_density_run,
          Stop::kSoon};
}

}  // namespace prospect
