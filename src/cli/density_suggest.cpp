#include <cmath>

#include "cli/density_options.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "run/density_experiment.hpp"
#include "run/density_picture.hpp"
#include "table/density_files.hpp"

namespace prospect {
namespace {

void write_decisions(const density::Posterior& posterior, const std::string& path,
                     const Reading& reading, CsvWriter& csv) {
  const density::Setup& setup = posterior.setup();
  csv.headings({"row", "line", "p", "label"}).end_row();
  Index row = 0;
  Rows lines;
  for (const auto& mass : density::predict(setup, *posterior.cloud(),
                                           density::read_inputs(path, reading, setup, lines))) {
    const double p = mass[1] / (mass[0] + mass[1]);  // NaN where the model allows no such input.
    const double label = density::advantage(setup.costs(), mass) >= 0 ? 1 : 0;
    (csv << row << lines[row] << p << (std::isnan(p) ? p : label)).end_row();
    ++row;
  }
}

void write_queries(const density::Setup& setup, const std::vector<density::Suggestion>& best,
                   double present, CsvWriter& csv) {
  csv.headings(setup.names.query).headings({"risk", "gain", "present_risk"});
  if (best[0].entropy) csv << "entropy";
  csv.end_row();
  for (const auto& [query, risk, gain, entropy] : best) {
    for (const double value : query) csv << value;
    csv << risk << gain << present;
    if (entropy) csv << *entropy;
    csv.end_row();
  }
}

void write_moments(const density::Posterior& posterior, CsvWriter& csv) {
  const density::Cloud& cloud = *posterior.cloud();
  const Vector mean = cloud.mean();
  const Vector variance = cloud.covariance().diagonal();
  const Index mode = cloud.mode();
  csv.headings({"parameter", "mean", "sd", "mode"}).end_row();
  for (Index i = 0; i < mean.size(); ++i) {
    (csv << posterior.setup().names.parameters[i] << mean[i] << std::sqrt(variance[i])
         << cloud.thetas(mode, i))
        .end_row();
  }
}

void execute_density_suggest(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  std::optional<Output> summary;
  if (arguments.text("summary")) summary.emplace(arguments, "summary");
  check_destination(arguments, "checkpoint");
  const Reading reading = read_encoding(arguments);  // Its --checkpoint is never resumed.
  const density::Posterior posterior = read_posterior(context, reading);
  const density::Setup& setup = posterior.setup();
  const std::vector<density::Query> candidates = read_candidates(arguments, reading, setup);
  const density::QuerySearch step(posterior);
  const double present = step.lookahead().present_risk();
  summarise(posterior, step.lookahead(), context.console);

  if (const auto path = arguments.text("at")) {
    write_decisions(posterior, *path, reading, output.csv());
  } else {
    const auto best =
        step.best(candidates, arguments.flag("all") ? std::numeric_limits<Index>::max() : 1,
                  context.dispatcher);
    if (!best[0].entropy && !setup.options.plug_in && best[0].gain <= 1e-5 * present) {
      context.console.note(
          "no single record is expected to lower the risk noticeably, so the choice among queries "
          "means little");
    }
    write_queries(setup, best, present, output.csv());
  }
  if (const auto path = arguments.text("checkpoint")) {
    Document document(FileKind::kDensitySuggestion);
    for (const auto& [field, value] : density::identify(setup, candidates))
      document.set(field, value);
    density::store_picture(posterior, candidates, context.dispatcher, document);
    check_replaceable(*path, document.kind());
    document.write(*path);
  }
  output.finish();
  if (!summary) return;
  write_moments(posterior, summary->csv());
  summary->finish();
}

}  // namespace

Command density_suggest_command() {
  return {"density suggest",
          "--model NAME",
          "say which density to sample from next",
          "For when one cannot choose the point. Prints the query's parameters and the risk\n"
          "expected once its record is known. The posterior and the decision rule go to standard\n"
          "error.\n\n" +
              describe_models(),
          "prospect density suggest --model strata --features 4 --records audit.csv",
          density_options(
              {{"Options",
                {{"records", "FILE",
                  "the records so far: the query's parameters, then x (or x1, x2, ...) and y, "
                  "empty if unlabelled"},
                 {"all", "", "score every candidate, best first"},
                 {"at", "FILE", "classify the inputs in this file instead of suggesting a query"},
                 {"summary", "FILE", "write each parameter's posterior mean, sd and mode as CSV"},
                 {"checkpoint", "FILE", "write an HDF5 file for `prospect report`"}}}}),
          execute_density_suggest};
}

}  // namespace prospect
