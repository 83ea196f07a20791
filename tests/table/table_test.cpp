#include "table/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/fingerprint.hpp"
#include "model/scaling.hpp"
#include "support/files.hpp"
#include "support/problems.hpp"
#include "table/bounds_file.hpp"
#include "table/classes.hpp"
#include "table/generate.hpp"

namespace prospect::test {
namespace {

using testing::ElementsAre;

Table parse(const std::string& text, const TableOptions& options = {}) {
  Scratch scratch;
  return read_table(scratch.write("t.csv", text), options, [](const std::string&) {});
}

TEST(ReadTable, KeepsIdsAndTheLinesAsAnEditorShowsThem) {
  const Table table = parse("name,note,x,y\n\"a,\"\"b\"\"\",\"two\nlines\",1,0\n\nc,,2,1\n",
                            {.label_column = "y", .id_column = "name", .ignore = {"note"}});
  EXPECT_THAT(table.ids, ElementsAre("a,\"b\"", "c"));
  EXPECT_THAT(table.lines, ElementsAre(2, 5));
  EXPECT_THAT(table.feature_names(), ElementsAre("x"));
}

TEST(ReadTable, MatchesAnotherTableByName) {
  Scratch scratch;
  const Table pool = parse("a,b,label\n1,2,\n");
  const Table other = read_table_like(scratch.write("o.csv", "B,note,a\n5,hi,6\n"), pool, {}, {});
  EXPECT_EQ(largest_gap(other.features, Matrix{{6, 5}}), 0);
  EXPECT_THAT(refusal([&] { read_table_like(scratch.write("o.csv", "a\n1\n"), pool, {}, {}); }),
              says({"o.csv", "'b'"}));
}

TEST(ReadTable, TakesZeroAndOneInAnotherTableForThePoolsNoAndYes) {
  Scratch scratch;
  const Table pool = parse("smokes,label\nTrue,\nFalse,\nTrue,\n");
  const Table other = read_table_like(scratch.write("o.csv", "smokes\n1\n0\n1.0\n"), pool, {}, {});
  EXPECT_EQ(other.features, (Matrix{{1}, {0}, {1}}));
}

TEST(ReadTable, FillsATextTableByTheMeansOfAnArray) {
  Scratch scratch;
  Table pool = parse("x1,x2,label\n1,10,\n3,30,\n");
  pool.is_array = true;
  const Table other = read_table_like(scratch.write("o.csv", "a,b\n7,\n,900\n"), pool, {},
                                      [](const std::string&) {});
  EXPECT_EQ(other.features, (Matrix{{7, 20}, {2, 900}}));
}

TEST(ReadBounds, KeepsALaterScaleIfThereIsNoHeaderAndTheFirstIsEmpty) {
  Scratch scratch;
  const Bounds bounds = read_bounds(scratch.write("b.csv", "a,1,2,\nb,1,1000,log\n"), {});
  EXPECT_THAT(bounds.logged(), ElementsAre(1));
}

TEST(Fingerprint, SeesValuesAndNotTheirSpelling) {
  const Table table = parse("a,label\n0,1\n2,\n");
  const Table same = parse("b;label\n-0,0;1.0\n2e0;\n");
  EXPECT_EQ(fingerprint(table.features), fingerprint(same.features));
  const Table other = parse("a,label\n2,\n0,1\n");
  EXPECT_NE(fingerprint(table.features), fingerprint(other.features));
}

TEST(CsvWriter, KeepsTextAsTextAndNumbersExact) {
  CsvWriter csv;
  csv << "=1+1"
      << "-1"
      << "-"
      << "@x,\"y\""
      << "\x1B[0m" << 0.1 << std::nan("") << Index{3};
  EXPECT_EQ(csv.take(), "'=1+1,-1,-,\"'@x,\"\"y\"\"\",\\x1B[0m,0.1,,3");
}

std::string inferred(const std::vector<std::string>& labels) {
  LabelCells file{"t", {}};
  for (const std::string& label : labels)
    file.entries.push_back({0, label, std::ssize(file.entries) + 1});
  const Classes classes = Classes::infer({file}, [](const std::string&) {});
  return fmt::format("{}{}", fmt::join(classes.names, "/"), classes.guessed ? "?" : "");
}

TEST(Classes, AreEvidentOrElseGuessedByOrder) {
  EXPECT_EQ(inferred({"", "NA"}), "0/1");
  EXPECT_EQ(inferred({"1", "-1", "1.0"}), "-1/1");
  EXPECT_EQ(inferred({"Yes", "?", "no", "YES"}), "no/Yes");
  EXPECT_EQ(inferred({"0"}), "0/1");
  EXPECT_EQ(inferred({"true"}), "false/true");
  EXPECT_EQ(inferred({"dog", "cat"}), "cat/dog?");
  EXPECT_EQ(inferred({"10", "9"}), "9/10?");
  EXPECT_EQ(inferred({"cat"}), "not cat/cat?");
  EXPECT_EQ(inferred({"c", "10", "a", "9"}), "9/10/a/c");
}

TEST(Scaling, StandardisesButKeepsTwoValuedAndConstantColumnsPlain) {
  const Matrix pool{{1e9 + 1, 5, 7}, {1e9 + 2, -3, 7}, {1e9 + 3, 5, 7}};
  const double z = std::sqrt(1.5);
  EXPECT_LT(
      largest_gap(Scaling::of(pool, {}).apply(pool), Matrix{{-z, 1, 0}, {0, 0, 0}, {z, 1, 0}}),
      1e-15);
  EXPECT_EQ(largest_gap(Scaling::of(pool, {false, {}, {}, {}}).apply(pool), pool), 0);
}

/// The share of positive rows, and their mean.
std::pair<double, Vector> positives(const std::string& name, Index features) {
  constexpr Index kRows = 30'000;
  Rng rng(2);
  const Table table = generate(*find_generator(name), kRows, features, rng);
  Vector sum = Vector::Zero(features);
  double count = 0;
  for (Index row = 0; row < kRows; ++row) {
    if (table.labels[row] != "1") continue;
    sum += table.features.row(row);
    ++count;
  }
  return {count / kRows, sum / count};
}

TEST(Generate, ClassesHaveTheirPublishedSharesAndMeans) {
  EXPECT_LT(largest_gap(positives("two-gaussians", 3).second, Vector{{-1, 1, 0}}), 0.03);
  EXPECT_LT(largest_gap(positives("ripley", 2).second, Vector{{-0.2, 0.3}}), 0.02);
  EXPECT_LT(largest_gap(positives("new-ripley", 2).second, Vector{{0.184, 0.524}}), 0.02);
  const auto [share, mean] = positives("waveform", 21);
  EXPECT_NEAR(share, 1.0 / 3, 0.01);
  EXPECT_LT(largest_gap(Vector{{mean[4], mean[6], mean[12], mean[18]}}, Vector{{0, 1, 4, 1}}),
            0.05);
}

TEST(Generate, HardTablesHaveTheirPublishedLayout) {
  Rng rng(1);
  const auto within = [](const Table& table, double least, double most) {
    return (table.features.array() >= least && table.features.array() <= most)
        .rowwise()
        .all()
        .count();
  };
  EXPECT_NEAR(
      static_cast<double>(within(generate(*find_generator("noisy-block"), 111, 2, rng), 13, 17)),
      82, 1);
  EXPECT_NEAR(
      static_cast<double>(within(generate(*find_generator("corner-block"), 111, 2, rng), 1, 5)), 82,
      1);
  const Table board = generate(*find_generator("checkerboard"), 256, 2, rng);
  EXPECT_EQ(within(board, 8, 11), 16);
  EXPECT_EQ(std::ranges::count(board.labels, "1"), 128);
}

TEST(Generate, TrueProbabilitiesAreCalibrated) {
  for (const Generator& generator : generators()) {
    Rng rng(1);
    const Table table = generate(generator, 10'000, generator.features, rng, Purpose::kTest);
    double excess = 0;  // The Brier score over what calibrated probabilities expect of it.
    for (Index row = 0; row < table.rows(); ++row) {
      const double p = generator.probability(&table.features(row, 0));
      excess += std::pow(std::stod(table.labels[row]) - p, 2) - p * (1 - p);
    }
    EXPECT_NEAR(excess / 10'000, 0, 0.004) << generator.name;
  }
}

TEST(Scaling, ProjectsOnThePrincipalAxes) {
  const Matrix pool{{6, 8}, {-6, -8}, {4, -3}, {-4, 3}};
  const Matrix projected = Scaling::of(pool, {false, {}, {}, {}, Kernel::kAuto, 1}).apply(pool);
  EXPECT_LT(largest_gap(projected, Vector{{10, -10, 0, 0}}), 1e-12);
}

TEST(ReadTable, ExpandsBitStrings) {
  const std::string bits = "01" + std::string(37, '0') + "1";
  const Table table = parse("fp,x\n" + bits + ",7\n");
  ASSERT_EQ(table.features.cols(), 41);
  EXPECT_EQ(table.features.row(0).dot(Vector::LinSpaced(41, 0, 40)), 1 + 39 + 7 * 40);
  EXPECT_THAT(refusal([&] { parse("fp\n" + bits + "\n1E+38\n"); }),
              says({"t.csv:3", "'1E+38'", "40 zeros and ones"}));
}

}  // namespace
}  // namespace prospect::test
