#include "lookahead/series.hpp"

#include <cmath>
#include <numbers>

namespace prospect {

Series expand(const RowTerms& rows, const Matrix& errors) {
  using Line = Eigen::Array<double, 1, Eigen::Dynamic, Eigen::RowMajor>;
  // This relative allowance covers the rounding of the kernel's own operations.
  constexpr double kRoom = 32 * std::numeric_limits<float>::epsilon();
  const auto of = [&](const double* term) { return Eigen::Map<const Line>(term, rows.size()); };
  Series series{PaddedMatrix<float>(Series::row(rows.components(), 0), rows.size())};
  const auto set = [&](Index row, const auto& values) {
    series.terms.view().row(row) = values.template cast<float>();
  };
  const auto agree = of(rows[RowTerms::kAgree]);
  const auto differ = of(rows[RowTerms::kDiffer]);
  set(Series::kAgree, agree);
  set(Series::kDiffer, differ);
  set(Series::kOverAgree, agree.max(1e-15).inverse());
  set(Series::kOverDiffer, differ.max(1e-15).inverse());
  set(Series::kMargin, of(rows[RowTerms::kMargin]));
  set(Series::kWeight, of(rows[RowTerms::kWeight]));

  Line sigma_squared = Line::Zero(rows.size());
  for (Index i = 0; i < rows.components(); ++i) {
    const double weight = rows.component_weights[i];
    const auto tail = of(rows(i, RowTerms::kTail));
    const auto spread = of(rows(i, RowTerms::kSpread));
    const auto sign = of(rows[RowTerms::kSign]);
    set(Series::row(i, Series::kPower0), spread);

    // The kernel's rho is of f itself, so c_j takes the j-th power of the row's sign.
    const Line z = sign * of(rows(i, RowTerms::kZ));
    Line before = Line::Zero(rows.size());
    Line c = sign * of(rows(i, RowTerms::kPeak)) *
             std::sqrt(2 * std::numbers::pi / std::max(weight, 1e-300));
    Line rest = weight * tail * (1 - tail);      // t^2.
    Line slope = spread.square();                // This bounds the derivative in rho likewise.
    Line power = of(rows(i, RowTerms::kShare));  // s^2j.
    sigma_squared += spread.square();
    for (Index term = 1; term <= Series::kOrder; ++term) {
      const auto j = static_cast<double>(term);
      set(Series::row(i, term), c);
      rest -= c.square();
      slope += j * c.square();
      sigma_squared += power * c.square();
      power *= of(rows(i, RowTerms::kShare));
      before = z * c * (1 / std::sqrt(j + 1)) - (j - 1) / std::sqrt(j * (j + 1)) * before;
      before.swap(c);
    }
    rest = rest.max(0);
    sigma_squared += power * rest;
    set(Series::row(i, Series::kRest), rest.sqrt());
    if (errors.size() == 0) continue;
    set(Series::row(i, Series::kError),
        ((errors.row(i).array().square() + kRoom) * (slope + (Series::kOrder + 1) * rest)).sqrt());
  }
  const Line sigma = (1 + 1e-6) * sigma_squared.sqrt();
  series.sigma_over_tail = (sigma / agree.min(differ).max(1e-300)).maxCoeff();
  series.sigma_over_margin = (sigma / of(rows[RowTerms::kMargin]).max(1e-300)).maxCoeff();
  return series;
}

}  // namespace prospect
