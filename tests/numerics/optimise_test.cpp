#include "numerics/optimise.hpp"

#include <gmock/gmock.h>

#include <new>

#include "prospect/error.hpp"

namespace prospect::test {
namespace {

TEST(Maximise, KeepsTheLastGoodPointWhenTheObjectiveFails) {
  const auto hill = [](double broken_from) {
    return maximise(
        [=](std::span<const double> x, std::span<double> gradient) {
          if (x[0] > broken_from) throw std::runtime_error("broken");
          gradient[0] = 0.2 * (5 - x[0]);
          return -0.1 * (5 - x[0]) * (5 - x[0]);
        },
        {0}, {{-9}, {9}}, 1e-12, 50);
  };
  EXPECT_NEAR(hill(9).x[0], 5, 1e-6);
  EXPECT_EQ(hill(9).end, Maximum::End::kConverged);
  EXPECT_EQ(hill(3).end, Maximum::End::kFailed);
  EXPECT_THAT(hill(3).x[0], testing::AllOf(testing::Gt(0), testing::Le(3)));
}

/// Expects both optimisers to stop at once, and to throw, when their second evaluation throws.
template <class Error>
void expect_to_reach_the_caller() {
  int calls = 0;
  const auto value = [&](std::span<const double> x) {
    if (++calls == 2) throw Error();
    return x[0];
  };
  const auto with_gradient = [&](std::span<const double> x, std::span<double> gradient) {
    gradient[0] = 1;
    return value(x);
  };
  EXPECT_THROW(maximise(with_gradient, {0}, {{-9}, {9}}, 1e-12, 50), Error);
  EXPECT_EQ(calls, 2);
  calls = 0;
  EXPECT_THROW(maximise_without_gradient(value, {0}, {{-9}, {9}}, 1, 1e-12, 50), Error);
  EXPECT_EQ(calls, 2);
}

TEST(Maximise, ThrowsOnWhatIsNoFaultOfThePoint) {
  struct Unknown {};
  expect_to_reach_the_caller<Cancelled>();
  expect_to_reach_the_caller<std::bad_alloc>();
  expect_to_reach_the_caller<Unknown>();
}

}  // namespace
}  // namespace prospect::test
