#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "prospect/error.hpp"
#include "table/row_check.hpp"

namespace prospect {
namespace {

[[noreturn]] void refuse_exhausted(const Inputs& inputs) {
  const Table& table = inputs.table;
  const Index unlabelled = table.rows() - std::ssize(united(rows_of(inputs.labels), {}));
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

std::vector<std::string> pick_headings(const Pick& pick, const Classes& classes) {
  std::vector<std::string> headings = {"p", "score", "risk", "present_risk"};
  if (!pick.risk) std::erase(headings, "risk");
  if (pick.value) headings.insert(headings.end(), {"value", "value_sd"});
  std::ranges::copy(class_headings(classes), std::back_inserter(headings));
  return headings;
}

void write_pick(const Pick& pick, double present, const Inputs& inputs, CsvWriter& csv) {
  csv << (inputs.has_classes() ? pick.p : std::nan("")) << pick.score;
  if (pick.risk) csv << *pick.risk;
  csv << present;
  if (pick.value) csv << *pick.value << pick.value_sd.value_or(0);
  write_classes(pick.probabilities, csv);
}

void write_rows(const Inputs& inputs, const std::vector<Pick>& picks, double present,
                const std::optional<Recall>& recall, Output& output) {
  const Table& table = inputs.table;
  Texts ours = pick_headings(picks[0], inputs.classes);
  if (recall) ours.insert(ours.end(), {"found", "recall"});
  CsvWriter& csv = output.row_headings(table).headings(ours);
  for (const std::string& name : table.kept_names) {
    const bool taken = (picks[0].value && (name == "value" || name == "value_sd")) ||
                       (recall && (name == "found" || name == "recall"));
    csv << (taken ? prefixed_heading(name) : shown_heading(name));
  }
  csv.end_row();
  for (const Pick& pick : picks) {
    const Index row = pick.query.rows[0];
    write_pick(pick, present, inputs, output.row_cells(table, row));
    if (recall) csv << recall->found << recall->established;
    for (std::size_t i = 0; i < table.kept_names.size(); ++i) csv << table.kept_cell(row, i);
    csv.end_row();
  }
}

/// Returns the points of --pending that have no label yet.
std::vector<Query> pending_points(const Context& context, const Inputs& inputs) {
  std::vector<Query> queries;
  for (const std::string& path : context.arguments.all("pending")) {
    const Scaling scaling = inputs.scaling();
    const Matrix labelled = scaling.apply(inputs.table.features(rows_of(inputs.labels), kAll));
    const Table table =
        read_other(path, inputs, {.reading = inputs.table.reading}, context.console.notes());
    for (const auto& point : table.features.rowwise()) {
      const Eigen::RowVectorXd scaled = scaling.apply(point);
      // The match is inexact, as a spreadsheet may have rounded the coordinates.
      if (((labelled.rowwise() - scaled).rowwise().norm().array() < 1e-6).any()) continue;
      queries.push_back(Query::at({point.begin(), point.end()}));
    }
  }
  return queries;
}

void note_share(const Context& context, const Inputs& inputs, const Learner& learner) {
  if (!inputs.learns_values() || !inputs.has_classes() || inputs.labels.empty()) return;
  const Share share = learner.share();
  context.console.note(fmt::format("the share of positives is {:.3g} (95%: {:.3g} to {:.3g})",
                                   share.value, share.low, share.high));
}

/// Says what the labels so far establish, and what the model expects of the batch.
void note_search(const Context& context, const Inputs& inputs, const Recall& recall,
                 const std::vector<Pick>& picks) {
  double expected = 0;
  for (const Pick& pick : picks)
    expected += pick.probabilities[inputs.options.positive_class.value_or(1)];
  if (recall.found > 0) {  // Until then, the model knows nothing of how rare the positives are.
    context.console.note(fmt::format(
        "{} labels have found {} positives, and the model expects {:.1f} more among these {} rows",
        inputs.labels.size(), recall.found, expected, picks.size()));
  }
  context.console.note(inputs.arrivals.empty()
                           ? "to establish a recall, give the labels in --labels files, in the "
                             "order in which they came"
                           : fmt::format("the recall is at least {}, if the lines of --labels "
                                         "are in the order in which they came",
                                         format_lower_bound(recall.established)));
}

void suggest_points(const Context& context, Inputs& inputs, Output& output) {
  std::vector<Query> pending = pending_points(context, inputs);
  Learner learner = inputs.take_learner(context.runtime());
  learner.set_pending(std::move(pending));
  const std::vector<Pick> picks = learner.ask();
  if (picks.empty())
    throw InputError("every point within the bounds is labelled or pending; widen them");

  note_share(context, inputs, learner);
  const double present = learner.risk();
  output.point_headings(inputs.bounds->names, pick_headings(picks[0], inputs.classes)).end_row();
  for (const Pick& pick : picks) {
    for (const double value : pick.query.point) output.csv() << value;
    write_pick(pick, present, inputs, output.csv());
    output.csv().end_row();
  }
}

void suggest_rows(const Context& context, Inputs& inputs, Output& output) {
  Console& console = context.console;
  const bool all = context.arguments.flag("all");
  if (all) note_unused(context, {"batch"}, "with --all");
  Learner learner = inputs.take_learner(context.runtime());
  const std::vector<Pick> picks = all ? learner.rank() : learner.ask();
  if (picks.empty()) refuse_exhausted(inputs);

  if (const Index batch = inputs.options.batch; !all && std::ssize(picks) < batch) {
    console.note(
        fmt::format("--batch is {}, but only {} rows are left to label", batch, picks.size()));
  }
  if (learner.seeks_second_class() && inputs.finds()) {
    console.note(fmt::format(
        "no positive is known yet, so {}the rows least like the labelled ones are chosen",
        all ? "without --all " : ""));
  } else if (learner.seeks_second_class()) {
    console.note(all ? "all labels so far agree; without --all, the rows least like them are "
                       "chosen, not the best scores"
                     : "all labels so far agree, so the rows least like them are chosen, to find "
                       "the other class");
  }
  const double present = learner.risk();
  if (inputs.finds()) {
    const Recall recall = inputs.recall(read_confidence(context.arguments));
    note_search(context, inputs, recall, picks);
    return write_rows(inputs, picks, present, recall, output);
  }
  const double saving = learner.appraise(picks[0].query).saving;
  console.note(fmt::format(
      "with {} labels, the expected {} is {:.3g} a row over {} rows; the label of "
      "row {} should save {:.2g} a row, {:.3g} in all",
      inputs.labels.size(), inputs.options.goal == GoalKind::kRegress ? "squared error" : "cost",
      present, learner.targets(), picks[0].query.rows[0], saving,
      saving * static_cast<double>(learner.targets())));
  note_share(context, inputs, learner);
  write_rows(inputs, picks, present, {}, output);
}

void execute_suggest(const Context& context) {
  Output output(context.arguments);
  const bool anywhere = read_anywhere(context.arguments);
  Inputs inputs = read_inputs(context);
  (anywhere ? suggest_points : suggest_rows)(context, inputs, output);
  output.keep_answers(context.arguments.text("label-column").value_or("label"),
                      context.console.notes());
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
      "decision, and score and risk are summed over the classes. With --goal find the rows are "
      "the\n"
      "likeliest positives, and `found` and `recall` say how far the search has come.\n\n" +
          describe_strategies(),
      "prospect suggest pool.csv --id-column sample --batch 10 --pending sent.csv",
      {{"Options",
        {{"all", "", "score every unlabelled row"},
         {"pending", "FILE", "earlier output whose labels are not back yet; repeatable", true},
         confidence_option()}},
       number_options(),
       choice_options(),
       anywhere_options(),
       table_options(),
       model_options(),
       strategy_options()},
      execute_suggest};
}

}  // namespace prospect
