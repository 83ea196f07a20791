#include "density/cloud.hpp"

#include <Eigen/Cholesky>

#include "numerics/exponential.hpp"
#include "numerics/product.hpp"
#include "numerics/sobol.hpp"

namespace prospect::density {

Matrix Cloud::covariance() const {
  const PaddedMatrix<double> spread =
      to_padded(weights.cwiseSqrt().asDiagonal() * (thetas.rowwise() - mean().transpose()));
  return transposed_product(spread, spread).view();
}

Index Cloud::mode() const {
  const double plateau = log_density.maxCoeff() - 1e-9;
  const Vector distances = (thetas.rowwise() - mean().transpose()).rowwise().squaredNorm();
  Index nearest = 0;
  (log_density.array() >= plateau).select(distances, HUGE_VAL).minCoeff(&nearest);
  return nearest;
}

Vector Cloud::map(const std::function<double(Values)>& f) const {
  Vector values(size());
  std::vector<double> theta(thetas.cols());
  for (Index i = 0; i < size(); ++i) {
    for (Index j = 0; j < thetas.cols(); ++j) theta[j] = thetas(i, j);
    values[i] = f(theta);
  }
  return values;
}

double Cloud::reweight(const Vector& logs) {
  const double most = logs.maxCoeff();
  if (!std::isfinite(most)) return kLogZero;
  PaddedMatrix<double> factors = to_padded(logs.transpose());
  exponentiate(factors, 0, most);
  weights.array() *= factors.view().row(0).transpose().array();
  const double total = weights.sum();
  weights /= total;
  log_density.array() += logs.array() - (most + std::log(total));

  Rows live = consecutive(size());
  if (std::erase_if(live, [&](Index i) { return weights[i] < 1e-250; }) > 0) {
    *this = {thetas(live, kAll), weights(live), log_density(live)};
  }
  return most + std::log(total);
}

Rows Cloud::resample(Index count, double offset) const {
  Rows drawn;
  double passed = 0;
  for (Index i = 0; i < size(); ++i) {
    passed += weights[i] * static_cast<double>(count);
    while (std::ssize(drawn) < count &&
           (static_cast<double>(drawn.size()) + offset < passed || i + 1 == size()))
      drawn.push_back(i);
  }
  return drawn;
}

Cloud draw_cloud(Index count, Index parameters, std::uint64_t seed,
                 const std::function<double(Draws&, std::span<double>)>& draw) {
  Cloud cloud{Eigen::MatrixXd(count, parameters),
              Vector::Constant(count, 1 / static_cast<double>(count)), Vector(count)};
  Sobol points(parameters + 1, seed);
  DrawsFrom draws(points);
  Vector theta(parameters);
  for (Index i = 0; i < count; ++i) {
    points.advance();
    cloud.log_density[i] = draw(draws, {theta.data(), static_cast<std::size_t>(parameters)});
    cloud.thetas.row(i) = theta;
  }
  return cloud;
}

Matrix cholesky_factor(Matrix covariance) {
  covariance.diagonal() = covariance.diagonal().array() * (1 + 1e-9) + 1e-18;
  return covariance.llt().matrixL();
}

}  // namespace prospect::density
