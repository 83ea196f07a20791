#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/history_columns.hpp"
#include "cli/output.hpp"
#include "run/history.hpp"
#include "store/write_lock.hpp"
#include "study/study_checkpoint.hpp"

namespace prospect {
namespace {

void write_entries(const History& history, const HistoryColumns& columns, CsvWriter& csv) {
  csv.headings({"step", "row", "query", "state", "label", "risk", "seconds", "call", "detail"});
  csv.headings(columns.headings()).end_row();
  Index step = 0;
  for (const Entry& entry : history) {
    const bool labelled = entry.state == Entry::State::kLabelled;
    const char* waiting = entry.call.empty() ? "waiting" : "asked";
    csv << (labelled ? std::to_string(++step) : "")
        << fmt::format("{}", fmt::join(entry.query.rows, " "))
        << fmt::format("{}", fmt::join(entry.query.point, " "))
        << (entry.crashed != 0                     ? "crashed"
            : labelled                             ? "labelled"
            : entry.state == Entry::State::kFailed ? "failed"
                                                   : waiting)
        << entry.label << entry.risk << entry.seconds << entry.call << entry.detail;
    columns.write(entry, csv);
    csv.end_row();
  }
}

void write_progress(const History& history, Index budget, CsvWriter& csv) {
  double risk = Entry::kUnknown;
  Index asked = 0;
  for (const Entry& entry : history) {
    if (!std::isnan(entry.risk)) risk = entry.risk;
    if (entry.state == Entry::State::kWaiting && !entry.call.empty()) ++asked;
  }
  csv << count(history, Entry::State::kLabelled)
      << (budget < std::numeric_limits<Index>::max() ? std::to_string(budget) : "") << asked
      << count(history, Entry::State::kWaiting) - asked << count(history, Entry::State::kFailed)
      << risk;
}

void execute_status(const Context& context) {
  Output output(context.arguments);
  CsvWriter& csv = output.csv();
  const std::string& path = context.arguments.operand("checkpoint");
  const Document document = read_checkpoint(path);
  const bool is_run = document.has(layout::history::kState);
  if (!is_run && (!is_study(document.kind()) || context.arguments.flag("history"))) {
    throw InputError(fmt::format(
        "{} holds a {}; give the --checkpoint of a run, or without --history of a study",
        printable(path), name_of(document.kind())));
  }
  const HistoryColumns columns(is_run ? identity_of(document) : Identity());
  if (context.arguments.flag("history")) {
    write_entries(load_history(document), columns, csv);
    return output.finish();
  }

  const std::chrono::duration<double> age =
      std::filesystem::file_time_type::clock::now() - std::filesystem::last_write_time(path);
  csv.headings({"kind", "running", "seconds_since_saved"});
  csv.headings(is_run ? Texts{"labels", "budget", "asked", "waiting", "failed", "risk"}
                      : Texts{"made", "runs"});
  csv.headings(columns.headings()).end_row();
  csv << name_of(document.kind()) << (WriteLock::is_held(path) ? "yes" : "no")
      << std::round(age.count());
  if (is_run) {
    const History history = load_history(document);
    write_progress(history, document.get_or(layout::kBudget, std::numeric_limits<Index>::max()),
                   csv);
    columns.write_latest(history, csv);
  } else {
    csv << count_runs(document).made << count_runs(document).runs;
  }
  csv.end_row();
  output.finish();
}

}  // namespace

Command status_command() {
  return {
      "status",
      "F.h5",
      "say how far a run or a study has come",
      "Reads the checkpoint, also while a job is writing it. For a run, `asked` counts the calls\n"
      "in flight, `waiting` the queries chosen and not yet asked, and `failed` those set aside.\n",
      "prospect status run.h5 --history",
      {{"Options",
        {{"history", "", "list every query of a run, with the error output of those set aside"}}}},
      execute_status};
}

}  // namespace prospect
