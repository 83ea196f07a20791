#include "lookahead/value_kernel.hpp"

#include "base/random.hpp"
#include "numerics/normal.hpp"
#include "support/problems.hpp"

namespace prospect::test {
namespace {

TEST(ValueKernel, TheRiskAfterAnAnswerEqualsAQuadratureOverIt) {
  for (const Costs costs : {Costs{1, 1}, Costs{1, 7}, Costs{3, 0.5}}) {
    for (const double a : {-3.0, -0.4, 0.0, 1.5}) {
      for (const double r : {0.05, 0.6, 0.99}) {
        double sum = 0;
        for (int i = -80'000; i <= 80'000; ++i) {
          const double z = 1e-4 * i;
          const double p = normal_cdf((a + r * z) / std::sqrt(1 - r * r));
          sum += 1e-4 * normal_pdf(z) *
                 std::min(costs.false_negative * p, costs.false_positive * (1 - p));
        }
        EXPECT_NEAR(risk_after(a, r * r, costs), sum, 1e-7) << a << ' ' << r;
      }
    }
  }
}

TEST(ValueKernel, TheTunedGainsEqualThePlainOnes) {
  Rng rng(1);
  const Costs costs{2, 5};
  PaddedMatrix<double> terms(ValueTerm::kTerms, 37);
  PaddedMatrix<double> shares(9, terms.cols());
  Vector expected = Vector::Zero(shares.rows());
  for (Index x = 0; x < terms.cols(); ++x) {
    const double a = terms[ValueTerm::kMargin][x] = x == 0 ? 30 : 2 * rng.normal();
    const double explained = terms[ValueTerm::kExplained][x] = x % 2 == 0 ? 0 : rng.uniform();
    const double risk = terms[ValueTerm::kRisk][x] = risk_after(a, explained, costs);
    const double weight = terms[ValueTerm::kWeight][x] = rng.uniform();
    for (Index q = 0; q < shares.rows(); ++q) {
      shares[q][x] = (1 - explained) * (q == 0 ? 0 : q == 1 ? 1 : std::pow(rng.uniform(), q));
      expected[q] += weight * (risk - risk_after(a, explained + shares[q][x], costs));
    }
  }
  on_every_instruction_set(
      [&] { EXPECT_LT(largest_gap(value_gains(shares, terms, costs), expected), 1e-7); });
}

}  // namespace
}  // namespace prospect::test
