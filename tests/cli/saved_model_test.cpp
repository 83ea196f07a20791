// `fit --save` and `predict --model`.
#include <fmt/format.h>

#include "support/campaign.hpp"

namespace prospect::test {
namespace {

void expect_same_predictions(const std::string& found, const std::string& wanted) {
  const std::vector<Record> ours = parse_csv(found);
  const std::vector<Record> theirs = parse_csv(wanted);
  ASSERT_EQ(ours.size(), theirs.size());
  for (std::size_t row = 0; row < ours.size(); ++row) {
    for (const auto& [name, cell] : theirs[row]) {
      if (const auto value = parse_number(cell)) {
        ASSERT_NEAR(parse_number(ours[row].at(name)).value(), *value, 1e-8) << name << ' ' << row;
      } else {
        ASSERT_EQ(ours[row].at(name), cell);
      }
    }
  }
}

class Saving : public Campaign {
 protected:
  std::string model = scratch.path("model.h5");

  static std::string fixture(const std::string& name) {
    return source("tests/fixtures/version-2/models/" + name);
  }
};

TEST_F(Saving, StoredModelsOfEveryKindPredictAsTheyDid) {
  for (const std::string kind : {"two", "many", "numbers", "bits"}) {
    expect_same_predictions(
        output_of({"predict", "--model", fixture(kind + ".h5"), "--at", fixture(kind + ".csv")}),
        read_file(fixture(kind + "-predicted.csv")));
  }
}

TEST_F(Saving, AModelPredictsAsItsRunDidOnceThePoolIsGone) {
  const std::vector<std::pair<std::string, Words>> kinds = {
      {"two", {}},
      {"two", {"--relevance", "--cost-fn", "4"}},
      {"bits", {}},
      {"many", {}},
      {"many", {"--multiclass", "one-vs-rest", "--pca", "5"}},
      {"numbers", {"--threshold", "1.5"}},
      {"numbers", {"--goal", "regress"}},
      {"numbers", {"--threshold", "1.5", "--learn-from", "classes"}}};
  int count = 0;
  for (const auto& [kind, options] : kinds) {
    SCOPED_TRACE(++count);
    const std::string own = scratch.write("own.csv", read_file(fixture(kind + "-pool.csv")));
    const Words run = {own, "--checkpoint", scratch.path(std::to_string(count))};
    output_of(Words{"run", "--replay", "--budget", "20", "--batch", "5"} + run + options);
    const std::string predicted = output_of(Words{"predict"} + run);
    output_of(Words{"fit", "--save", model} + run);
    std::filesystem::remove(own);
    expect_same_predictions(
        output_of({"predict", "--model", model, fixture(kind + "-pool.csv")}, count == 4 ? 2 : 0),
        predicted);
  }
}

TEST_F(Saving, RunsOfBoxesAndStreamsAndOfTheFirstFormatCanBeSaved) {
  const std::string folder = source("tests/fixtures/version-1/");
  for (const std::string name : {"run", "stream", "anywhere"}) {
    const Words run = {folder + "pool.csv", "--checkpoint",
                       scratch.write(name, read_file(folder + name + ".h5"))};
    output_of(Words{"fit", "--save", model} + run);
    const Words at = {"--at", scratch.write("at.csv", "x1,x2\n0.1,0.5\n-0.4,0.2\n")};
    expect_same_predictions(output_of(Words{"predict", "--model", model} + at),
                            output_of(Words{"predict"} + run + at));
  }
}

TEST_F(Saving, ALongTableComesInPiecesThatChangeNothing) {
  const Words generate = {"generate",   "waveform", "--rows",  "30000",
                          "--labelled", "20",       "--output"};
  for (const char* name : {"long.csv", "long.npy", "long.h5"})
    output_of(generate + Words{scratch.path(name)});
  const std::string text = scratch.path("long.csv");
  ASSERT_EQ(Process({"gzip", "--fast", "--keep", text}).wait().status, 0);
  output_of({"fit", text, "--save", model});
  const std::string whole = output_of({"predict", text});
  EXPECT_TRUE(output_of({"predict", "--model", model, text}) == whole);
  output_of({"predict", "--model", model, text + ".gz", "--output", scratch.path("out.csv")});
  EXPECT_TRUE(read_file(scratch.path("out.csv")) == whole);
  for (const char* name : {"long.npy", "long.h5"}) {
    const std::string found = output_of({"predict", "--model", model, scratch.path(name)});
    EXPECT_TRUE(column(found, "p") == column(whole, "p") && column(found, "row").back() == "29999")
        << name;
  }

  scratch.write("long.csv", read_file(text) + "1,2\n");
  EXPECT_THAT(error_of({"predict", "--model", model, text, "--output", scratch.path("out.csv")}),
              says({"long.csv:30002"}));
  EXPECT_TRUE(read_file(scratch.path("out.csv")) == whole);
}

TEST_F(Saving, NothingElseIsTakenForAModelOrReplacedByOne) {
  output_of(run("run.h5", 1));
  EXPECT_THAT(error_of({"predict", "--model", scratch.path("run.h5"), pool}), says({"--save"}));
  EXPECT_THAT(error_of({"fit", pool, "--save", scratch.path("run.h5")}), says({"run.h5"}));
  EXPECT_THAT(error_of({"fit", pool, "--save", pool}), says({"would replace"}));
  EXPECT_THAT(error_of({"predict", "--model", fixture("numbers.h5"), fixture("numbers.csv"),
                        "--threshold", "2"}),
              says({"--threshold"}));
  EXPECT_THAT(error_of({"predict", "--model", fixture("two.h5"), pool}), says({"dose"}));
  std::string bytes = read_file(fixture("many.h5"));
  bytes.replace(bytes.size() / 2, 2000, 2000, 'x');
  EXPECT_THAT(error_of({"predict", "--model", scratch.write("bad.h5", bytes), fixture("many.csv")}),
              says({"damaged"}));
}

}  // namespace
}  // namespace prospect::test
