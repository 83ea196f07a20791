// The dispatcher on the threads of one process. ThreadSanitizer runs these.
#include <gmock/gmock.h>

#include "base/stop.hpp"
#include "parallel/dispatcher.hpp"

namespace prospect::test {
namespace {

struct Adding {
  static constexpr std::string_view kName = "adding";
  double term = 0;

  void fields(auto& archive) { archive(term); }
  void add(Index task, Sums sums) const { sums.add(task % 2, term); }
};

/// Each task gives its own number, by way of a nested dispatch. Those from `failing` on throw.
struct Counting {
  static constexpr std::string_view kName = "counting";
  Index failing = 0;

  void fields(auto& archive) { archive(failing); }
  [[nodiscard]] double run(Index task) const {
    if (task >= failing) throw InputError(std::to_string(task));
    return 1024 * Dispatcher::in_place().sum(Adding{1.0 / 1024}, 2 * task, 2)[0];
  }
};

TEST(TaskPool, GivesResultsInTaskOrderAndTheFirstFailure) {
  for (const int threads : {1, 2, 5}) {
    Dispatcher dispatcher(threads);
    const std::vector<double> results = dispatcher.map(Counting{200}, 200);
    for (int task = 0; task < 200; ++task) EXPECT_EQ(results[task], task);
    EXPECT_THAT([&] { dispatcher.map(Counting{70}, 200); },
                testing::ThrowsMessage<InputError>(testing::StrEq("70")));
  }
}

TEST(TaskPool, SumsAreExactAndAnOverflowIsAnError) {
  for (const int threads : {1, 4}) {
    Dispatcher dispatcher(threads);
    EXPECT_THAT(dispatcher.sum(Adding{-1.0 / 64}, 1001, 2),
                testing::ElementsAre(-501.0 / 64, -500.0 / 64));
    // 16 would wrap round to 0, and look like any other sum.
    for (const double term : {16.0 / 512, -9.0 / 512, 1e30, std::nan("")})
      EXPECT_THROW(dispatcher.sum(Adding{term}, 1024, 2), std::overflow_error) << term;
  }
}

TEST(TaskPool, EveryThreadObeysTheCallersTokenAndOnlyWithinItsScope) {
  const CancelToken token;
  Dispatcher dispatcher(3);
  Index finished = 0;
  {
    const StopScope scope(token);
    const auto take = [&](Index /*task*/, double /*result*/) {
      ++finished;
      token.cancel();
    };
    EXPECT_THROW(dispatcher.each(Counting{1'000'000}, 1'000'000, take), Cancelled);
  }
  EXPECT_LT(finished, 1'000'000);
  EXPECT_EQ(dispatcher.map(Counting{9}, 9).back(), 8);
}

}  // namespace
}  // namespace prospect::test
