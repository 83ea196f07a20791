// The Learner and the Model, through the public headers alone.
#include "prospect/learner.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <thread>

namespace prospect::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;
using Values = std::vector<double>;

/// Rows of two features that fill the square from -1 to 1 evenly.
Values square(int rows, int first = 0) {
  Values values;
  for (int i = first; i < first + rows; ++i) {
    values.push_back(2 * std::fmod((i + 0.5) * 0.7548776662466927, 1) - 1);
    values.push_back(2 * std::fmod((i + 0.5) * 0.5698402909980532, 1) - 1);
  }
  return values;
}

const Values kSquare = square(300);

int side_of(const double* x) { return x[0] + 0.5 * x[1] > 0.2 ? 1 : 0; }

Options fixed_model() {
  Options options;
  options.model.length_scale = {1.5};
  options.model.signal_variance = 9;
  return options;
}

Problem square_pool() { return {PoolSpace{{kSquare, 2}}}; }

void answer_rows(Learner& learner, int count) {
  for (int i = 0; i < count; ++i) {
    const Query query = learner.ask().at(0).query;
    learner.tell(query, side_of(&kSquare[2 * query.rows[0]]));
  }
}

/// The share of 200 rows that it has never seen which the model decides rightly.
double accuracy(const Model& model) {
  const Values fresh = square(200, 5000);
  const Predictions at = model.predict({fresh, 2});
  double right = 0;
  for (int row = 0; row < 200; ++row)
    right += at.decisions[row] == side_of(&fresh[2 * row]) ? 1 : 0;
  return right / 200;
}

auto is_refused_with(const char* text) {
  return testing::ThrowsMessage<InputError>(HasSubstr(text));
}

/// Everything that a caller can see of a pool's Learner.
auto seen_from_outside(Learner learner) {
  return std::tuple(learner.answers().size(), learner.pending(), learner.skipped(),
                    learner.predict().probabilities, learner.risk(), learner.ask().at(0).query);
}

TEST(Learner, LearnsAPoolAndItsModelOutlivesIt) {
  std::optional<Model> model;
  {
    Learner learner(square_pool());
    answer_rows(learner, 20);
    EXPECT_THAT(learner.answers(), SizeIs(20));
    EXPECT_EQ(learner.targets(), 280);
    model = learner.model();
    EXPECT_EQ(model->predict({kSquare, 2}).probabilities, learner.predict().probabilities);
  }
  EXPECT_GT(accuracy(*model), 0.95);
}

TEST(Learner, ABatchIsItsPicksAskedOneAtATime) {
  Learner learner(square_pool());
  answer_rows(learner, 4);
  Learner singly = learner;
  for (const Pick& pick : learner.ask(3)) {
    const Pick alone = singly.ask().at(0);
    EXPECT_EQ(alone.query, pick.query);
    EXPECT_EQ(alone.score, pick.score);
  }
  EXPECT_THAT(learner.pending(), SizeIs(3));
}

TEST(Learner, NeverAsksForARowThatIsLabelledPendingSkippedOrExcluded) {
  const Values line = {0, 1, 2, 3, 4, 5, 6};
  Learner learner({.space = PoolSpace{{line, 1}}, .labels = {{0, 0}}, .excluded = {1}});
  learner.set_pending({Query::row(2), Query::row(3)});
  learner.skip(Query::row(3));
  learner.tell(Query::row(6), 1);  // It was never asked for.
  EXPECT_THAT(learner.rank(), SizeIs(2));
  EXPECT_THAT(learner.ask(100), SizeIs(2));
  EXPECT_THAT(learner.pending(),
              testing::UnorderedElementsAre(Query::row(2), Query::row(4), Query::row(5)));
  EXPECT_THAT(learner.ask(), SizeIs(0));
}

TEST(Learner, UndoGivesBackTheEarlierModel) {
  Learner learner(square_pool());
  answer_rows(learner, 6);
  const Query query = learner.ask().at(0).query;
  const auto before = seen_from_outside(learner);
  learner.tell(query, 1);
  EXPECT_NE(seen_from_outside(learner), before);
  learner.undo();
  EXPECT_EQ(seen_from_outside(learner), before);
}

TEST(Learner, AFailedTellChangesNothing) {
  Learner learner(square_pool());
  answer_rows(learner, 5);
  const Answer good{learner.ask().at(0).query, 1};
  const auto before = seen_from_outside(learner);
  EXPECT_THAT(
      [&] {
        learner.tell(std::array{good, Answer{Query::row(300), 0}});
      },
      is_refused_with("0 to 299"));
  EXPECT_THAT(
      [&] {
        learner.tell(std::array{good, Answer{Query::row(3), 2}});
      },
      is_refused_with("classes are 0 to 1"));
  EXPECT_THAT([&] { learner.tell(std::vector(20'001, good)); }, is_refused_with("20000 labels"));
  EXPECT_EQ(seen_from_outside(learner), before);
}

TEST(Learner, ATellThatIsCancelledHalfwayChangesNothing) {
  const CancelToken token;
  bool cancels = false;
  const auto progress = [&](std::string_view, std::int64_t, std::int64_t) {
    if (cancels) token.cancel();  // One of the three classifiers has been fitted by now.
  };
  Learner learner({.space = PoolSpace{{kSquare, 2}}, .classes = 3}, {},
                  {.threads = 1, .progress = progress, .cancel = token});
  answer_rows(learner, 3);
  const Query query = learner.ask().at(0).query;
  const auto before = seen_from_outside(learner);
  cancels = true;
  EXPECT_THROW(learner.tell(query, 2), Cancelled);
  EXPECT_THROW(learner.ask(), Cancelled);

  cancels = false;
  token.reset();
  EXPECT_EQ(seen_from_outside(learner), before);
  learner.tell(query, 2);
  EXPECT_THAT(learner.answers(), SizeIs(4));
}

TEST(Learner, ASnapshotGivesTheSameBitsAndItsListsAloneTheSamePicks) {
  for (const Options& options : {Options(), fixed_model()}) {
    Learner learner(square_pool(), options);
    answer_rows(learner, 7);
    learner.skip(learner.ask(2).at(0).query);
    Snapshot snapshot = learner.snapshot();
    Learner other(square_pool(), options);
    other.restore(snapshot);
    EXPECT_EQ(seen_from_outside(other), seen_from_outside(learner));

    snapshot.fit = nullptr;
    other.restore(snapshot);
    EXPECT_NEAR(other.risk(), learner.risk(), 1e-9);
    EXPECT_EQ(other.ask().at(0).query, learner.ask().at(0).query);
  }
}

TEST(Learner, CopiesWorkSideBySideAndThreadsChangeNothing) {
  const Values large = square(1200);
  const auto start = [&](int threads) {
    return Learner({.space = PoolSpace{{large, 2}}, .labels = {{0, 0}, {1, 1}}}, {}, {threads});
  };
  const Pick expected = start(1).ask(2).at(1);
  const Learner original = start(3);
  std::vector<std::jthread> threads;
  threads.reserve(2);
  for (int i = 0; i < 2; ++i) {
    threads.emplace_back(
        [&, copy = original]() mutable { EXPECT_EQ(copy.ask(2).at(1).score, expected.score); });
  }
}

TEST(Learner, AGivenAwayTableGivesTheSameResultAndALentOneIsUntouched) {
  auto owner = std::make_shared<Values>(kSquare);
  const Learner lent({PoolSpace{{*owner, 2, owner}}});
  EXPECT_EQ(*owner, kSquare);
  Problem problem{PoolSpace{{*owner, 2}}};
  std::get<PoolSpace>(problem.space).pool.owner = std::move(owner);
  EXPECT_EQ(seen_from_outside(Learner(std::move(problem))), seen_from_outside(lent));
}

TEST(Learner, AnAddedClassIsAsIfItHadAlwaysBeenThere) {
  const std::vector<Label> labels = {{0, 0}, {1, 1}, {2, 0}};
  Learner late({.space = PoolSpace{{kSquare, 2}}, .labels = labels});
  Learner early({.space = PoolSpace{{kSquare, 2}}, .classes = 3, .labels = labels});
  EXPECT_EQ(late.add_class(), 2);
  for (Learner* learner : {&late, &early}) learner->tell(Query::row(9), 2);
  EXPECT_EQ(seen_from_outside(late), seen_from_outside(early));
  EXPECT_EQ(late.predict().decisions[9], 2);
}

TEST(Learner, TheSavingIsTheLookaheadsScoreAndGivenIsATell) {
  Learner learner(square_pool(), fixed_model());
  answer_rows(learner, 5);
  const Pick pick = learner.rank().at(0);
  EXPECT_DOUBLE_EQ(learner.appraise(pick.query).saving, pick.score);
  EXPECT_DOUBLE_EQ(pick.risk.value(), learner.risk() - pick.score);

  const Model imagined = learner.model().given({&kSquare[2 * pick.query.rows[0]], 2}, 1);
  learner.tell(pick.query, 1);
  EXPECT_THAT(imagined.predict({kSquare, 2}).probabilities,
              testing::Pointwise(testing::DoubleNear(1e-8), learner.predict().probabilities));
}

TEST(Learner, RefusesAProblemThatMakesNoSense) {
  const auto with = [](const std::function<void(Problem&)>& change) {
    return [change] {
      Problem problem = square_pool();
      change(problem);
      static_cast<void>(Learner(problem));
    };
  };
  EXPECT_THAT(with([](Problem& p) { p.classes = 1; }), is_refused_with("2 or more"));
  EXPECT_THAT(with([](Problem& p) { p.costs = {0, 1, 1}; }), is_refused_with("need 4"));
  EXPECT_THAT(with([](Problem& p) { p.costs = {1, 1, 1, 0}; }), is_refused_with("diagonal"));
  EXPECT_THAT(with([](Problem& p) { p.targets = {kSquare, 3}; }), is_refused_with("3 features"));
  EXPECT_THAT(with([](Problem& p) { p.excluded = {-1}; }), is_refused_with("row -1"));
  EXPECT_THAT(with([](Problem& p) { p.space = BoxSpace{{{1, 0}}}; }), is_refused_with("smaller"));
  EXPECT_THAT([] { Learner(square_pool()).offer({kSquare, 2}); }, is_refused_with("StreamSpace"));
  EXPECT_THAT([] { Learner(square_pool()).undo(); }, is_refused_with("no answer"));
}

TEST(Learner, AnAnswerThatWasRestoredWithoutItsQueryCannotBeTakenBack) {
  Learner learner({BoxSpace{{{0, 1}}}}, fixed_model());
  learner.tell(Query::at({0.5}), 1);
  Snapshot snapshot = learner.snapshot();
  snapshot.answers[0].query = {};
  learner.restore(snapshot);
  EXPECT_THAT([&] { learner.undo(); }, is_refused_with("without its query"));
  EXPECT_THAT(learner.answers(), SizeIs(1));
  EXPECT_THAT(learner.pending(), SizeIs(0));
}

TEST(Learner, ATanimotoStreamRefusesARowThatIsNotBitsWhenItsTurnComes) {
  const Values sample = {0, 1, 1, 0, 1, 1};
  const Values rows = {1, 0, 0.5, 1};
  Options options;
  options.model.kernel = Kernel::kTanimoto;
  Learner learner({StreamSpace{.sample = {sample, 2}, .rate = 0.5}}, options);
  learner.offer({rows, 2});
  const auto offer_second = [&] { learner.offer({std::span(rows).subspan(2), 2}); };
  EXPECT_THAT(offer_second, is_refused_with("row 1 of the stream: a feature is neither 0 nor 1"));
  EXPECT_EQ(learner.seen(), 1);
}

TEST(Learner, RefusesAnImpossibleBatchAtOnce) {
  const Values large = square(30'000);
  Learner pool({PoolSpace{{large, 2}}});
  EXPECT_THAT([&] { pool.ask(25'000); }, is_refused_with("fewer at a time"));
  std::vector<Query> sent(21'000);
  for (std::int64_t row = 0; row < std::ssize(sent); ++row) sent[row] = Query::row(row);
  pool.set_pending(sent);
  EXPECT_THAT([&] { pool.ask(); }, is_refused_with("21000 --pending"));
  EXPECT_THAT([] { Learner({BoxSpace{{{0, 1}}}}).ask(1'000'000'000); }, is_refused_with("limit"));
}

TEST(Learner, LearnsABoxWithinItsBounds) {
  Learner learner({BoxSpace{{{-1, 1}, {-1, 1}}}}, fixed_model());
  for (int i = 0; i < 14; ++i) {
    const Query query = learner.ask().at(0).query;
    EXPECT_THAT(query.point, testing::Each(testing::DoubleNear(0, 1)));
    learner.tell(query, side_of(query.point.data()));
  }
  EXPECT_GT(accuracy(learner.model()), 0.9);
}

TEST(Learner, FindsTheLastPointsOfABoxOfIntegers) {
  const Interval side{1, 20, Scale::kInteger};
  std::vector<Answer> answers;
  for (int i = 0; i < 400; ++i) {
    const auto [a, b] = std::div(i, 20);
    if (i != 57 && i != 333) answers.push_back({Query::at({1.0 + a, 1.0 + b}), a > b ? 1 : 0});
  }
  Options options = fixed_model();
  options.strategy = "uncertainty";
  Learner learner({BoxSpace{{side, side}}}, options);
  learner.tell(answers);
  for (options.seed = 0; options.seed < 4; ++options.seed) {
    Learner seeded({BoxSpace{{side, side}}}, options);
    seeded.restore(learner.snapshot());
    seeded.ask(3);
    EXPECT_THAT(seeded.pending(),
                testing::UnorderedElementsAre(Query::at({3, 18}), Query::at({17, 14})));
  }
}

TEST(Learner, RanksItemsFromPairsInEitherOrder) {
  const Values items = {3, 0, 5, 1, 4, 2};
  Learner learner({PairSpace{{items, 1}}});
  for (int i = 0; i < 12; ++i) {
    const std::vector<std::int64_t> rows = learner.ask().at(0).query.rows;
    learner.tell(Query::pair(rows[1], rows[0]), items[rows[1]] > items[rows[0]] ? 1 : 0);
  }
  EXPECT_THAT(learner.pending(), SizeIs(0));
  std::vector<double> order;
  for (const Standing& one : learner.standings()) order.push_back(items[one.row]);
  EXPECT_THAT(order, ElementsAre(5, 4, 3, 2, 1, 0));
  EXPECT_EQ(learner.model().predict({items, 1}).latent_mean, learner.predict().latent_mean);
}

/// The numbers of the rows that are accepted, if `block` of them are shown at a time.
std::vector<std::int64_t> accepted_rows(std::int64_t block, double cost = 1) {
  const Values rows = square(600, 1000);
  Options options = fixed_model();
  options.costs = {cost, cost};
  Learner learner({StreamSpace{.sample = {kSquare, 2}, .rate = 0.03}}, options);
  std::vector<std::int64_t> accepted;
  while (learner.seen() < 600) {
    const auto count = std::min(block, 600 - learner.seen());
    const auto pick = learner.offer({std::span(rows).subspan(2 * learner.seen(), 2 * count), 2});
    if (!pick) continue;
    accepted.push_back(pick->query.rows[0]);
    EXPECT_EQ(pick->query.point[0], rows[2 * accepted.back()]);
    learner.tell(pick->query, side_of(pick->query.point.data()));
  }
  EXPECT_GT(accuracy(learner.model()), 0.9);
  return accepted;
}

TEST(Learner, AStreamKeepsItsRateHoweverItsRowsAreGrouped) {
  const std::vector<std::int64_t> accepted = accepted_rows(600);
  EXPECT_NEAR(static_cast<double>(accepted.size()), 18, 4);
  EXPECT_EQ(accepted_rows(7), accepted);
}

TEST(Learner, TinyCostsChangeNoPick) {
  constexpr double kTiny = 0x1p-200;  // A power of two scales every score exactly.
  EXPECT_EQ(accepted_rows(600, kTiny), accepted_rows(600));
  const auto picks = [](Problem problem, double cost) {
    Options options;
    options.costs = {cost, 3 * cost};
    problem.labels = {{0, 0}, {1, 1}};
    Learner learner(problem, options);
    learner.ask(2);
    return learner.pending();
  };
  for (const Problem& problem : {square_pool(), {BoxSpace{{{-1, 1}, {-1, 1}}, {kSquare, 2}}}})
    EXPECT_EQ(picks(problem, kTiny), picks(problem, 1));
}

TEST(InputError, LetsAFrontEndSpellTheOptions) {
  const InputError error("the pool's --cost-fp is '--o'clock'; leave out --pca-- or --seed.");
  EXPECT_EQ(error.message([](std::string_view name) { return '<' + std::string(name) + '>'; }),
            "the pool's <cost-fp> is '--o'clock'; leave out <pca>-- or <seed>.");
}

}  // namespace
}  // namespace prospect::test
