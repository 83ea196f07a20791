// The strategy "command" gets its scores from a user's program, which may be in any language.
// docs/studies.md gives the exchange.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "prospect/error.hpp"
#include "run/process.hpp"
#include "strategy/registry.hpp"
#include "table/csv_reader.hpp"
#include "table/csv_writer.hpp"

namespace prospect {
namespace {

/// Returns the CSV that the program reads. It has a line for each row of the pool, and another for
/// each further label of a row.
std::string situation_as_csv(const Situation& situation) {
  CsvWriter csv;
  csv.headings({"row", "candidate", "waiting", "label", "p", "latent_mean", "latent_variance"});
  for (Index i = 1; i <= situation.feature_count; ++i) csv << fmt::format("x{}", i);
  csv.end_row();
  std::multimap<Index, Index> labels;
  for (std::size_t i = 0; i < situation.labels.size(); ++i) {
    labels.emplace(situation.labelled[i], situation.labels[i]);
  }
  const auto flag = [](bool value) { return Index{value ? 1 : 0}; };
  for (Index row = 0; row < std::ssize(situation.p); ++row) {
    const auto line = [&](const auto& label) {
      csv << row << flag(std::ranges::binary_search(situation.candidates, row))
          << flag(std::ranges::count(situation.waiting, row) > 0) << label << situation.p[row]
          << situation.latent_mean[row] << situation.latent_variance[row];
      for (const double x :
           situation.features.subspan(row * situation.feature_count, situation.feature_count)) {
        csv << x;
      }
      csv.end_row();
    };
    if (!labels.contains(row)) line("");
    for (auto [label, end] = labels.equal_range(row); label != end; ++label) line(label->second);
  }
  return csv.take();
}

/// Returns each candidate's score from the program's output, or -infinity if it printed none. Other
/// rows are ignored. `candidates` must ascend.
std::vector<double> read_scores(std::string answer, std::span<const Index> candidates) {
  CsvReader csv("the output of --command", std::move(answer));
  const auto row_column = csv.find("row");
  const auto score_column = csv.find("score");
  if (!row_column || !score_column) {
    throw InputError(fmt::format("{}: the columns are {}; print a header line row,score",
                                 csv.place(), quote_all(csv.header())));
  }
  std::vector<double> scores(candidates.size(), -HUGE_VAL);
  bool any = false;
  while (csv.next()) {
    const auto row = parse_number(csv.cell(*row_column));
    const auto score = parse_number(csv.cell(*score_column));
    if (!row || !(std::abs(*row) < 1e15) || *row != std::floor(*row) || !score ||
        std::isnan(*score)) {
      throw InputError(fmt::format("{}: row {} has the score {}; print a row's number and a number",
                                   csv.place(), quote(csv.cell(*row_column)),
                                   quote(csv.cell(*score_column))));
    }
    const auto found = std::ranges::lower_bound(candidates, std::llround(*row));
    if (found == candidates.end() || *found != std::llround(*row)) continue;
    scores[found - candidates.begin()] = *score;
    any = true;
  }
  if (!any) {
    throw InputError(
        fmt::format("{} scores no candidate; score the rows that have candidate = 1", csv.name()));
  }
  return scores;
}

class UserCommand : public Strategy {
 public:
  explicit UserCommand(const StrategySettings& settings) : command_(settings.at("command")) {
    if (command_.empty()) {
      throw InputError(
          "strategy 'command' needs a program to run; give --command 'python3 mine.py'");
    }
  }

  [[nodiscard]] std::vector<double> score(const Situation& situation) const override {
    ChildResult child =
        run_child(command_, situation_as_csv(situation),
                  {fmt::format("PROSPECT_SEED={}", situation.seed >> 32U),
                   fmt::format("PROSPECT_THRESHOLD={}", situation.costs.threshold())});
    if (child.status != 0) {
      std::string said;
      const std::vector<std::string> lines = split(trim(child.err), '\n');
      for (const std::string& line :
           std::span(lines).last(std::min<std::size_t>(lines.size(), 10))) {
        said += "\n  " + printable(line.substr(0, 200));
      }
      throw std::runtime_error(
          fmt::format("--command {} ended with status {}{}", quote(command_), child.status, said));
    }
    return read_scores(std::move(child.out), situation.candidates);
  }

 private:
  std::string command_;
};

}  // namespace

std::vector<StrategyEntry> process_strategies() {
  return {entry_for(
      {"command",
       "the scores that a program of your own prints",
       [](const Settings& settings) { return std::make_unique<UserCommand>(settings); },
       {{"command", "",
         "that program, as a shell command: it reads the pool as CSV and prints row,score"}}})};
}

}  // namespace prospect
