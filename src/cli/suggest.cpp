#include <fmt/core.h>

#include "campaign/learner.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "core/text.hpp"
#include "prospect/error.hpp"
#include "strategy/cold_start.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

void require_candidates(const Step& step, const Table& table) {
  if (!candidate_rows(step).empty()) return;
  const auto unlabelled = unlabelled_rows(step).size();
  throw InputError(
      unlabelled == 0
          ? fmt::format("{}: all {} rows are labelled, so no unlabelled row is left to suggest; "
                        "add rows with an "
                        "empty label, or try a strategy on these with `prospect run --replay`",
                        table.name, table.rows())
          : fmt::format("{}: all {} unlabelled rows are pending, excluded or skipped; add rows, or "
                        "list fewer",
                        table.name, unlabelled));
}

/// A shown column may not take the name of one of ours: readers find columns by name.
std::string heading_for(const std::string& name) {
  const std::string lower = lowercase(name);
  for (const char* ours : {"", "row", "line", "id", "p", "score", "risk", "present_risk"}) {
    if (lower == ours) return "pool_" + name;
  }
  return name;
}

void write_picks(const Table& table, const std::vector<Suggestion>& picks, double present,
                 Output& output) {
  CsvWriter& csv = output.row_headings(table).headings({"p", "score"});
  if (picks[0].risk) csv << "risk";
  csv << "present_risk";
  for (const std::string& name : table.kept_names) csv << heading_for(name);
  csv.end_row();
  for (const Suggestion& pick : picks) {
    output.row_cells(table, pick.row) << pick.p << pick.score;
    if (pick.risk) csv << *pick.risk;
    csv << present;
    for (std::size_t i = 0; i < table.kept_names.size(); ++i) csv << table.kept_cell(pick.row, i);
    csv.end_row();
  }
}

void execute_suggest(const Context& context) {
  Output output(context.arguments);
  const bool all = context.arguments.flag("all");
  const Inputs inputs = read_inputs(context);
  Learner learner(inputs.pool, inputs.options, context.dispatcher, context.console.notes(),
                  inputs.targets);
  learner.observe(inputs.observations);
  const Step step = learner.step(inputs.waiting, inputs.excluded);
  require_candidates(step, inputs.table);

  const auto strategy = StrategySpec::parse(inputs.options.strategy).make();
  const Index batch = inputs.options.batch;
  const auto picks = all ? score_all(*strategy, step, context.dispatcher)
                         : choose(*strategy, step, batch, context.dispatcher);
  if (!all && std::ssize(picks) < batch) {
    context.console.note(
        fmt::format("--batch is {}, but only {} rows are left to label", batch, picks.size()));
  }
  if (seeks_second_class(*strategy, step)) {
    context.console.note(all ? "all labels so far agree; without --all, the rows least like them "
                               "are chosen, not the best scores"
                             : "all labels so far agree, so the rows least like them are chosen, "
                               "to find the other class");
  }
  const double present = present_cost(step);
  const double saving = expected_saving(step, picks[0].row, context.dispatcher);
  const Index targets = target_rows(step).size();
  context.console.note(
      fmt::format("with {} labels, the expected cost is {:.3g} a row over {} rows; the label of "
                  "row {} should save {:.2g} a row, {:.3g} in all",
                  inputs.observations.size(), present, targets, picks[0].row, saving,
                  saving * static_cast<double>(targets)));
  write_picks(inputs.table, picks, present, output);
  output.finish();
}

}  // namespace

Command suggest_command() {
  return {
      "suggest",
      "POOL",
      "say which rows to label next",
      "POOL is a table of numeric features and a column `label`, empty where unknown; or an\n"
      "HDF5 or .npy array (see docs/formats.md).\n"
      "Prints each row chosen, its probability p of being positive and its score, best first.\n"
      "present_risk is the mean expected cost now. For the lookahead, risk is what that should be\n"
      "once the row is labelled, and the score is the fall.\n\n" +
          describe_strategies(),
      "prospect suggest pool.csv --id-column sample --batch 10 --pending sent.csv",
      {{"Options",
        {{"all", "", "score every unlabelled row"},
         {"pending", "FILE", "earlier output whose labels are not back yet; repeatable", true}}},
       choice_options(),
       table_options(),
       model_options(),
       strategy_options()},
      execute_suggest};
}

}  // namespace prospect
