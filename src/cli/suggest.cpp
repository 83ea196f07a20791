#include <fmt/core.h>

#include "campaign/learner.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

void execute_suggest(const Context& context) {
  Output output(context.arguments);
  const bool all = context.arguments.flag("all");
  const Inputs inputs = read_inputs(context);
  const Table& table = inputs.table;
  if (std::ssize(inputs.observations) == table.rows()) {
    throw InputError(fmt::format(
        "{}: all {} rows are labelled, so no unlabelled row is left to suggest; add rows with an "
        "empty label, or try a strategy on these with `prospect run --replay`",
        table.name, table.rows()));
  }

  Learner learner(inputs.pool, inputs.options, context.dispatcher, context.console.notes());
  learner.observe(inputs.observations);
  const auto strategy = StrategySpec::parse(inputs.options.strategy).make();
  const Index batch = inputs.options.batch;
  const auto picks = all ? score_all(*strategy, learner.step(), context.dispatcher)
                         : choose(*strategy, learner.step(), batch, context.dispatcher);
  if (!all && std::ssize(picks) < batch) {
    context.console.note(
        fmt::format("--batch is {}, but only {} rows are left to label", batch, picks.size()));
  }

  CsvWriter& csv = output.row_headings(table) << "p"
                                              << "score";
  if (picks[0].risk) csv << "risk";
  csv.end_row();
  for (const Suggestion& pick : picks) {
    output.row_cells(table, pick.row) << pick.p << pick.score;
    if (pick.risk) csv << *pick.risk;
    csv.end_row();
  }
  output.finish();
}

}  // namespace

Command suggest_command() {
  return {
      "suggest",
      "POOL",
      "say which rows to label next",
      "POOL is a CSV or TSV table of numeric features and a column `label`, empty where unknown.\n"
      "Prints the row, its probability p of being positive and its score, best first. For the\n"
      "lookahead, risk is the mean cost expected once the row is labelled, and the score is the\n"
      "present risk minus that.\n\n" +
          describe_strategies(),
      "prospect suggest pool.csv --id-column sample --cost-fn 5",
      {{"Options", {{"all", "", "score every unlabelled row"}}},
       table_options(),
       model_options(),
       strategy_options()},
      execute_suggest};
}

}  // namespace prospect
