#include "gp/regression.hpp"

#include "gp/sparse.hpp"
#include "numerics/product.hpp"

namespace prospect {

Regression regress(Prior prior, const Matrix& inputs, const Matrix& values, Rows basis) {
  Regression regression;
  regression.prior = std::move(prior);
  regression.set_basis(inputs, std::move(basis));
  if (std::ssize(regression.basis) < inputs.rows()) {
    complete_sparse(regression, inputs, values);
    return regression;
  }
  PaddedMatrix<double> k =
      covariance_tile(regression.prior.covariance, regression.inputs, regression.inputs);
  return regress(std::move(regression), std::move(k), values);
}

Regression regress(PosteriorCovariance conditioned, PaddedMatrix<double> k, const Matrix& values) {
  Regression regression{std::move(conditioned), {}};
  k.view().diagonal().array() += regression.noise_variance();
  const PaddedMatrix<double> w = inverse_factor(std::move(k));
  regression.whitener = to_padded(w.view().transpose());
  regression.coefficients = transposed_product(
      w, transposed_product(regression.whitener, to_padded(values), Fill::kUpperTriangle));
  return regression;
}

Matrix left_out_means(const Regression& regression, const Matrix& values) {
  const Vector precisions = regression.whitener.view().rowwise().squaredNorm();
  return values - precisions.cwiseInverse().asDiagonal() * regression.coefficients.view();
}

RegressionRows::RegressionRows(const Regression& regression, const MatrixView& table,
                               std::span<const Index> rows)
    : points(to_points(regression.prior.covariance, regression.centre, table, rows)) {
  const Covariance& covariance = regression.prior.covariance;
  const PaddedMatrix<double> k = covariance_tile(covariance, regression.inputs, points);
  whitened = transposed_product(regression.whitener, k, Fill::kUpperTriangle);
  means = transposed_product(regression.coefficients, k);
  variance = (covariance.variances(table, rows) - column_norms(whitened)).cwiseMax(0);
}

PaddedMatrix<double> covariance_between(const Regression& regression, const RegressionRows& a,
                                        const RegressionRows& b) {
  PaddedMatrix<double> c = covariance_tile(regression.prior.covariance, a.points, b.points);
  add_transposed_product(to_padded(-a.whitened.view()), b.whitened, a.whitened.rows(), c);
  return c;
}

}  // namespace prospect
