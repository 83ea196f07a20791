#include <fmt/format.h>

#include "base/text.hpp"
#include "cli/loop.hpp"
#include "cli/loop_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/time_limit.hpp"
#include "run/pair_experiment.hpp"

namespace prospect {
namespace {

Vector read_utilities(const Table& table, const std::string& name) {
  const auto column = static_cast<std::size_t>(
      std::ranges::find(table.kept_names, lowercase(name), lowercase) - table.kept_names.begin());
  Vector utilities(table.rows());
  for (Index row = 0; row < table.rows(); ++row) {
    utilities[row] = parse_numeral(table.kept_cell(row, column)).value_or(std::nan(""));
    if (std::isfinite(utilities[row])) continue;
    throw InputError(fmt::format("{}: the utility is {}; give every item a number",
                                 table.place(row), quote(table.kept_cell(row, column))));
  }
  return utilities;
}

/// Returns a judgement with its lower row first, as the Learner keeps it.
Answer as_answer(const Judgement& one) {
  return one.winner < one.loser ? Answer{Query::pair(one.winner, one.loser), 1}
                                : Answer{Query::pair(one.loser, one.winner), 0};
}

/// Returns the judgements of --pairs, sorted so that their order in the files does not matter.
std::vector<Answer> read_known_pairs(const Context& context, const Inputs& items) {
  std::vector<Judgement> all;
  for (const std::string& path : context.arguments.all("pairs"))
    std::ranges::copy(read_judgements(path, items.table), std::back_inserter(all));
  std::ranges::sort(all, {}, [](const Judgement& one) { return std::pair(one.winner, one.loser); });
  std::vector<Answer> answers(all.size());
  std::ranges::transform(all, answers.begin(), as_answer);
  return answers;
}

/// Returns the pairs of --pending that have not been judged since.
std::vector<Query> read_pending_pairs(const Context& context, const Inputs& items,
                                      const std::vector<Answer>& known) {
  std::vector<Query> pending;
  for (const std::string& path : context.arguments.all("pending")) {
    for (const Judgement& one : read_open_pairs(path, items.table)) {
      if (std::ranges::count(known, as_answer(one).query, &Answer::query) == 0)
        pending.push_back(as_answer(one).query);
    }
  }
  return pending;
}

CsvWriter& pair_headings(const Table& table, CsvWriter& csv) {
  csv.headings({"row_a", "row_b"});
  return table.ids.empty() ? csv : csv.headings({"id_a", "id_b"});
}

CsvWriter& pair_cells(const Table& table, const Rows& pair, CsvWriter& csv) {
  csv << pair[0] << pair[1];
  return table.ids.empty() ? csv : csv << table.ids[pair[0]] << table.ids[pair[1]];
}

void run_comparisons(const Context& context, Inputs& items, const std::vector<Answer>& known,
                     Output& output) {
  const Arguments& arguments = context.arguments;
  const Table& table = items.table;
  const RunOptions options = read_run_options(context);
  const AnswerOptions answers = read_answer_options(arguments, {OracleKind::kReplay});
  const auto column =
      answers.replay() ? arguments.required("utility-column") : arguments.text("utility-column");
  PairExperiment experiment(items, known, column ? read_utilities(table, *column) : Vector(),
                            answers, context.runtime());
  std::unique_ptr<Oracle> oracle = std::make_unique<DirectOracle>(experiment.replay_oracle());
  if (!answers.replay())
    oracle = std::make_unique<CommandOracle>(read_command_options(arguments), context.dispatcher);

  pair_headings(table, output.csv() << "step")
      .headings({"winner", "loser", "risk", "rank_correlation"})
      .end_row();
  const auto write = [&](const Entry& entry, CsvWriter& csv) {
    Rows rows = entry.query.rows;
    pair_cells(table, rows, csv);
    if (entry.label == "b") std::ranges::reverse(rows);
    for (const Index row : rows) csv << table.name_of(row);
    csv << entry.risk << entry.accuracy;
  };
  report_end(context, run_and_print(context, experiment, *oracle, options, output, write), options);
}

void write_standings(const Inputs& items, const Learner& learner, Output& output) {
  output.row_headings(items.table)
      .headings({"utility", "sd", "rank", "best_rank", "worst_rank"})
      .end_row();
  Index place = 0;
  for (const auto& [row, utility, sd, best, worst] : learner.standings())
    (output.row_cells(items.table, row) << utility << sd << ++place << best << worst).end_row();
}

void execute_compare(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output output(arguments);
  const bool loop = arguments.text("oracle") || arguments.flag("replay") ||
                    arguments.text("budget") || arguments.text("checkpoint");
  if (loop && (arguments.flag("rank") || arguments.text("pending")))
    throw InputError(
        "--rank and --pending are not for a run; give its output as --pairs. Its own command "
        "prints that again");
  if (!arguments.text("oracle")) note_unused(context, {"skip-label"}, "without --oracle");
  if (arguments.flag("rank")) note_unused(context, {"pending", "batch", "strategy"}, "with --rank");
  if (!loop) {
    note_unused(context, {"label-cost", "target-risk"}, "without --oracle or --replay");
    note_unused_loop_options(context);
    start_clock(context);
  }
  Inputs items = read_items(context);
  const std::vector<Answer> known = read_known_pairs(context, items);
  if (loop) return run_comparisons(context, items, known, output);

  Learner learner = take_pair_learner(items, context.runtime());
  learner.tell(known);
  if (arguments.flag("rank")) {
    write_standings(items, learner, output);
    return output.finish();
  }
  learner.set_pending(read_pending_pairs(context, items, known));
  pair_headings(items.table, output.csv()).headings({"p", "score"}).end_row();
  for (const Pick& pick : learner.ask())
    (pair_cells(items.table, pick.query.rows, output.csv()) << pick.p << pick.score).end_row();
  output.keep_answers("winner", context.console.notes());
  output.finish();
}

}  // namespace

Command compare_command() {
  std::vector<OptionGroup> options = loop_options(
      {{"pairs", "FILE", "the judgements so far: columns winner and loser; repeatable", true},
       {"pending", "FILE", "earlier output whose judgements are not back yet; repeatable", true},
       {"rank", "", "print a ranking of all items instead of the next pair"},
       {"utility-column", "NAME", "a column of true utilities; it is not used as a feature"},
       {"replay", "", "run the whole loop, and judge each pair by --utility-column"}});
  options.insert(options.end(),
                 {leave_out(table_options(), {"label-column", "classes", "labels", "unlabelled"}),
                  leave_out(model_options(), {"mean", "cost-fp", "cost-fn", "cost-matrix"}),
                  strategy_options()});
  return {
      "compare",
      "ITEMS --pairs FILE",
      "learn a ranking from comparisons of two items",
      "Prints the pair to judge next, and the probability p that its first item wins. A winner or\n"
      "loser is a row number, or an id with --id-column; judgements may contradict each other.\n"
      "With --oracle or --replay it runs the whole loop, and its history is a file for --pairs.\n"
      "The command gets the header and the two rows, and prints first, second or the winner's "
      "id.\n",
      "prospect compare wines.csv --id-column name --pairs tasted.csv --rank",
      options,
      execute_compare,
      Stop::kSoon};
}

}  // namespace prospect
