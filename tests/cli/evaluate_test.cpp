// Measuring a classifier: `evaluate`, and the audit of a run.
#include <fmt/format.h>

#include "support/campaign.hpp"

namespace prospect::test {
namespace {

class Evaluation : public Campaign {
 protected:
  Evaluation() {
    pool = scratch.write("pool.csv",
                         output_of({"generate", "waveform", "--rows", "300", "--labelled", "40"}));
  }

  std::string truth =
      scratch.write("truth.csv", output_of({"generate", "waveform", "--rows", "300"}));
  std::string other = scratch.write(
      "other.csv", output_of({"generate", "waveform", "--rows", "200", "--seed", "5"}));

  static Record metric(const std::string& table, const std::string& name) {
    for (const Record& line : parse_csv(table)) {
      if (line.at("metric") == name) return line;
    }
    return {};
  }

  Words replay(const std::string& name, const Words& more) {
    return Words{"run", truth, "--replay", "--checkpoint", scratch.path(name)} + more;
  }
};

TEST_F(Evaluation, MeasuresWhatPredictDecides) {
  const Words options = {pool, "--at", other, "--cost-fn", "3"};
  const Words decisions = column(output_of(Words{"predict"} + options), "label");
  const Words labels = column(read_file(other), "label");
  std::map<std::string, double> counts;
  for (std::size_t i = 0; i < labels.size(); ++i) ++counts[labels[i] + decisions[i]];
  const std::string table =
      output_of(Words{"evaluate", "--report", scratch.path("page")} + options);
  const auto value = [&](const char* name) { return std::stod(metric(table, name).at("value")); };
  EXPECT_DOUBLE_EQ(value("accuracy"), (counts["00"] + counts["11"]) / 200);
  EXPECT_DOUBLE_EQ(value("cost"), (counts["01"] + 3 * counts["10"]) / 200);
  EXPECT_DOUBLE_EQ(value("precision"), counts["11"] / (counts["11"] + counts["01"]));
  EXPECT_DOUBLE_EQ(value("recall_0"), counts["00"] / (counts["00"] + counts["01"]));
  EXPECT_EQ(std::stod(metric(table, "recall").at("rows")), counts["11"] + counts["10"]);
  EXPECT_THAT(read_file(scratch.path("page")), says({"Calibration", "called 1"}));

  output_of({"fit", pool, "--save", scratch.path("model")});
  EXPECT_EQ(output_of({"evaluate", "--model", scratch.path("model"), other, "--cost-fn", "3"}),
            table);
}

TEST_F(Evaluation, RefusesRowsThatWereFitted) {
  EXPECT_THAT(error_of({"evaluate", pool, "--at", pool}), says({"fitted"}));
  EXPECT_THAT(error_of({"evaluate", pool, "--at", truth}),
              says({"truth.csv:", "40 of", "--allow-repeats"}));
  EXPECT_EQ(
      metric(output_of({"evaluate", pool, "--at", truth, "--allow-repeats"}), "cost").at("rows"),
      "300");
  const Words labels = column(read_file(pool), "label");
  const auto fitted = std::ranges::find(labels, "1") - labels.begin();
  EXPECT_THAT(error_of({"evaluate", pool, "--audit",
                        scratch.write("a.csv", fmt::format("row,label\n{},1\n", fitted))}),
              says({"a.csv:2", "fitted"}));
  EXPECT_THAT(error_of({"evaluate", pool}), says({"--at", "--audit"}));
}

TEST_F(Evaluation, RowsThatRepeatAsThePoolsOwnDoAreOtherSamples) {
  std::string text = "a,b,label\n";
  for (int row = 0; row < 40; ++row) text += fmt::format("{},{},{}\n", row % 2, row % 3, row % 2);
  const Outcome outcome = run_prospect(
      {"evaluate", scratch.write("a.csv", text), "--at", scratch.write("b.csv", text)});
  EXPECT_EQ(metric(outcome.out, "accuracy").at("value"), "1");
  EXPECT_THAT(outcome.err, says({"40 rows equal a fitted one"}));
}

TEST_F(Evaluation, DrawsAnAuditAndMeasuresOnItOnceItIsFilledIn) {
  const Words command = {"evaluate",     pool, "--audit", scratch.path("audit.csv"),
                         "--audit-size", "50"};
  EXPECT_EQ(output_of(command), "");
  const Words rows = column(read_file(scratch.path("audit.csv")), "row");
  ASSERT_EQ(rows.size(), 50);
  EXPECT_THAT(error_of(command), says({"no labels yet"}));
  const Words known = column(read_file(pool), "label");
  const Words labels = column(read_file(truth), "label");
  const Words decisions = column(output_of({"predict", pool}), "label");
  std::string filled = "row,label\n";
  double right = 0;
  for (const std::string& row : rows) {
    EXPECT_EQ(known[std::stoi(row)], "");
    filled += row + ',' + labels[std::stoi(row)] + '\n';
    right += labels[std::stoi(row)] == decisions[std::stoi(row)] ? 1 : 0;
  }
  scratch.write("audit.csv", filled);
  EXPECT_DOUBLE_EQ(std::stod(metric(output_of(command), "accuracy").at("value")), right / 50);

  output_of(command + Words{"--audit", scratch.path("more.csv")});
  for (const std::string& row : column(read_file(scratch.path("more.csv")), "row"))
    EXPECT_EQ(std::ranges::count(rows, row), 0);
}

TEST_F(Evaluation, ARunStopsOnItsAuditWhichIsNeverFitted) {
  const Words options = {"--target-cost", "0.4", "--batch", "4"};
  const std::string history = output_of(replay("whole", options));
  const std::vector<Record> all = parse_csv(history);
  EXPECT_LE(std::stod(all.back().at("cost_high")), 0.4);
  const Words decisions =
      column(output_of({"predict", truth, "--checkpoint", scratch.path("whole")}), "label");
  double audited = 0;
  double wrong = 0;
  for (const Record& line : all) {
    if (line.at("audited").empty()) continue;
    EXPECT_EQ(std::stod(line.at("audited")), ++audited);
    wrong += decisions[std::stoi(line.at("row"))] != line.at("label") ? 1 : 0;
  }
  EXPECT_NEAR(audited, 0.3 * static_cast<double>(all.size()), 1);
  EXPECT_DOUBLE_EQ(std::stod(all.back().at("cost")), wrong / audited);
  EXPECT_THAT(run_prospect({"fit", truth, "--checkpoint", scratch.path("whole"), "--save",
                            scratch.path("m")})
                  .err,
              says({fmt::format("of {} labels", static_cast<double>(all.size()) - audited)}));

  output_of(replay("parts", options + Words{"--budget", "23"}));
  EXPECT_EQ(output_of(replay("parts", options), 2), history);
  EXPECT_EQ(status("whole", "cost_high"), all.back().at("cost_high"));
  EXPECT_THAT(output_of({"report", scratch.path("whole")}),
              says({"last look", "Calibration", "Confusion table"}));
  EXPECT_THAT(error_of(replay("f", options + Words{"--goal", "find"})), says({"--target-cost"}));
}

TEST_F(Evaluation, AnAuditAnswerCanBeTakenBack) {
  const auto typed = [&](const std::string& name, const std::string& keys) {
    return Process(launch("prospect") + Words{"run", pool, "--interactive", "--audit-share", "0.5",
                                              "--budget", "4", "--checkpoint", scratch.path(name)},
                   keys)
        .wait()
        .out;
  };
  const std::string straight = typed("a", "1\n0\n1\n0\n");
  EXPECT_THAT(column(straight, "audited"), testing::ElementsAre("", "1", "", "2"));
  EXPECT_EQ(column(typed("b", "1\n1\nundo\n0\n1\n0\n"), "audited"), column(straight, "audited"));
}

}  // namespace
}  // namespace prospect::test
