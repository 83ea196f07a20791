#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "run/box_experiment.hpp"
#include "strategy/cold_start.hpp"
#include "strategy/registry.hpp"
#include "table/row_check.hpp"

namespace prospect {
namespace {

void require_candidates(const Step& step, const Table& table) {
  if (!candidate_rows(step).empty()) return;
  const auto unlabelled = unlabelled_rows(step).size();
  throw InputError(
      unlabelled == 0
          ? fmt::format("{}: all {} rows are labelled, so no unlabelled row is left to suggest; "
                        "add rows with an empty label, name a mark for no label with --unlabelled "
                        "(such as -1), or try a strategy on these with `prospect run --replay`",
                        table.name, table.rows())
          : fmt::format("{}: all {} unlabelled rows are pending, excluded or skipped; add rows, or "
                        "list fewer. A mark for no label yet belongs in --unlabelled, not in "
                        "--skip-label",
                        table.name, unlabelled));
}

std::vector<std::string> pick_headings(const Suggestion& pick, const Classes& classes) {
  std::vector<std::string> headings = {"p", "score", "risk", "present_risk"};
  if (!pick.risk) std::erase(headings, "risk");
  std::ranges::copy(class_headings(classes), std::back_inserter(headings));
  return headings;
}

void write_pick(const Suggestion& pick, double present, const Vector& p, CsvWriter& csv) {
  csv << pick.p << pick.score;
  if (pick.risk) csv << *pick.risk;
  write_classes(p, csv << present);
}

void write_picks(const Inputs& inputs, const Step& step, const std::vector<Suggestion>& picks,
                 double present, Output& output) {
  const Table& table = inputs.table;
  CsvWriter& csv = output.row_headings(table).headings(pick_headings(picks[0], inputs.classes));
  for (const std::string& name : table.kept_names) csv << shown_heading(name);
  csv.end_row();
  for (const Suggestion& pick : picks) {
    write_pick(pick, present, class_probabilities(step.classifiers, pick.row),
               output.row_cells(table, pick.row));
    for (std::size_t i = 0; i < table.kept_names.size(); ++i) csv << table.kept_cell(pick.row, i);
    csv.end_row();
  }
}

/// The points of --pending that have no label yet.
Matrix pending_points(const Context& context, const Inputs& inputs) {
  Matrix all(0, inputs.bounds->size());
  const Matrix labelled = inputs.examples().inputs;
  for (const std::string& path : context.arguments.all("pending")) {
    const Matrix points =
        read_other(path, inputs, {.reading = inputs.table.reading}, context.console.notes())
            .features;
    const Matrix scaled = inputs.scaling.apply(points);
    for (Index i = 0; i < points.rows(); ++i) {
      // A spreadsheet may have rounded them.
      if (((labelled.rowwise() - scaled.row(i)).rowwise().norm().array() < 1e-6).any()) continue;
      all.conservativeResize(all.rows() + 1, all.cols());
      all.bottomRows(1) = points.row(i);
    }
  }
  return all;
}

void suggest_points(const Context& context, const Inputs& inputs, Output& output) {
  Learner learner = inputs.point_learner(context.dispatcher, context.console.notes());
  learner.observe_new(inputs.examples());
  const double present = present_cost(learner.step());
  const auto batch = propose(inputs, *StrategySpec::parse(inputs.options.strategy).make(), learner,
                             pending_points(context, inputs), context.dispatcher);
  if (batch.empty())
    throw InputError("every point within the bounds is labelled or pending; widen them");
  output.point_headings(inputs.bounds->names, pick_headings(batch[0].suggestion, inputs.classes))
      .end_row();
  for (const auto& [point, pick, p] : batch) {
    for (const double value : point) output.csv() << value;
    write_pick(pick, present, p, output.csv());
    output.csv().end_row();
  }
  output.finish();
}

void execute_suggest(const Context& context) {
  Output output(context.arguments);
  const bool all = context.arguments.flag("all");
  const bool anywhere = read_anywhere(context.arguments);
  const Inputs inputs = read_inputs(context);
  if (anywhere) return suggest_points(context, inputs, output);
  Learner learner(inputs.pool, inputs.options, context.dispatcher, context.console.notes(),
                  inputs.setting());
  learner.observe(inputs.labels);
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
                  inputs.labels.size(), present, targets, picks[0].row, saving,
                  saving * static_cast<double>(targets)));
  write_picks(inputs, step, picks, present, output);
  output.finish();
}

}  // namespace

Command suggest_command() {
  return {
      "suggest",
      "POOL",
      "say which rows to label next",
      "POOL is a table of features and a column `label`, empty where unknown; or an\n"
      "HDF5 or .npy array (see docs/tables.md).\n"
      "Prints each row chosen, its probability p of being positive and its score, best first.\n"
      "present_risk is the mean expected cost now. For the lookahead, risk is what that should be\n"
      "once the row is labelled, and the score is the fall. With many classes, p is that of the\n"
      "decision, and score and risk are summed over the classes.\n\n" +
          describe_strategies(),
      "prospect suggest pool.csv --id-column sample --batch 10 --pending sent.csv",
      {{"Options",
        {{"all", "", "score every unlabelled row"},
         {"pending", "FILE", "earlier output whose labels are not back yet; repeatable", true}}},
       choice_options(),
       anywhere_options(),
       table_options(),
       model_options(),
       strategy_options()},
      execute_suggest};
}

}  // namespace prospect
