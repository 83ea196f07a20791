#include "density/channel.hpp"

#include "numerics/exponential.hpp"
#include "numerics/sobol.hpp"

namespace prospect::density {
namespace {

/// Returns a matrix with p(x_k, y | theta_i) / divisor_i at [2 k + y][i], times a factor for each
/// input k. The input's pair of rows is first divided by its peak, and then, while it is in cache,
/// multiplied by scale(k, log peak, pair). If `log_divisors` is empty, every divisor is 1.
template <class Scale>
PaddedMatrix<double> tabulate(const Setup& setup, const Cloud& cloud, Values inputs,
                              const Vector& log_divisors, Scale scale) {
  PaddedMatrix<double> joints(2 * std::ssize(inputs) / setup.inputs(), cloud.size());
  for (Index k = 0; 2 * k < joints.rows(); ++k) {
    auto pair = joints.view().middleRows(2 * k, 2);
    for (const Index y : {0, 1}) {
      setup.model->log_joints(inputs.subspan(k * setup.inputs(), setup.inputs()), y == 1,
                              cloud.particles(),
                              {joints[2 * k + y], static_cast<std::size_t>(cloud.size())});
    }
    if (log_divisors.size() > 0) pair.rowwise() -= log_divisors.transpose();
    const double peak = std::max(pair.maxCoeff(), -1e300);
    for (const Index y : {0, 1}) exponentiate(joints, 2 * k + y, peak);
    pair *= scale(k, peak, pair);
  }
  return joints;
}

/// Inputs that were drawn from the prediction, class by class.
struct DrawnInputs {
  std::vector<double> inputs;
  /// For each class, the number of its inputs divided by its estimated probability.
  std::array<double, 2> rates{};
};

/// Draws up to `count` inputs, half from each class if enough of both turn up. A log normaliser of
/// infinity marks a theta under which the query has no answer.
DrawnInputs draw_inputs(const Setup& setup, const Cloud& cloud, const Query& query,
                        const Vector& log_normalisers, Index count, std::uint64_t seed) {
  constexpr Index kTriesEach = 8;
  // The particles are shuffled. They may be Sobol points too, and would then be correlated with the
  // draws.
  const Rows order = Rng(seed).sample(cloud.size(), cloud.size());
  Vector cumulative = Vector((log_normalisers.array() < HUGE_VAL).select(cloud.weights, 0))(order);
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  const double total = cumulative[cloud.size() - 1];
  if (total == 0) return {};

  Sobol points(setup.inputs() + 3, seed);
  DrawsFrom draws(points);
  std::array<std::vector<double>, 2> drawn;
  std::vector<double> x(setup.inputs());
  const auto found = [&](Index y) { return std::ssize(drawn[y]) / setup.inputs(); };
  while (2 * std::min(found(0), found(1)) < count && found(0) + found(1) < kTriesEach * count) {
    points.advance();
    const Vector theta = cloud.thetas.row(
        order[std::ranges::lower_bound(cumulative, total * points.uniform()) - cumulative.begin()]);
    std::vector<double>& of_class =
        drawn[setup.model->sample(span_of(theta), query, draws, x) ? 1 : 0];
    of_class.insert(of_class.end(), x.begin(), x.end());
  }
  DrawnInputs sample;
  for (const Index y : {0, 1}) {
    const Index kept = std::min(found(y), std::max(count / 2, count - found(1 - y)));
    sample.inputs.insert(sample.inputs.end(), drawn[y].begin(),
                         drawn[y].begin() + kept * setup.inputs());
    if (kept > 0)
      sample.rates[y] =
          static_cast<double>(kept * (found(0) + found(1))) / static_cast<double>(found(y)) / total;
  }
  return sample;
}

}  // namespace

void Channel::normalise() {
  Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(masses.cols());
  for (Index row = 0; row < masses.rows(); ++row) sums += masses.view().row(row);
  sums = (sums.array() > 1e-300).select(sums.cwiseInverse(), 0);
  for (Index row = 0; row < masses.rows(); ++row) masses.view().row(row).array() *= sums.array();
}

PaddedMatrix<double> joints_at(const Setup& setup, const Cloud& cloud, Values inputs) {
  return tabulate(setup, cloud, inputs, {}, [](Index, double, const auto&) { return 1.0; });
}

Channel make_channel(const Setup& setup, const Cloud& cloud, const Query& query, Index count,
                     std::uint64_t seed) {
  const Model& model = *setup.model;
  if (const std::vector<double> point = model.point(query); !point.empty()) {
    Channel channel{{point, {1}, true}, joints_at(setup, cloud, point)};
    channel.normalise();
    return channel;
  }
  // Where Z is zero the query has no answer, and the likelihood is zero.
  const Vector divisors = cloud.map([&](Values theta) {
    const double log_z = model.log_normaliser(theta, query);
    return log_z > kLogZero ? log_z : HUGE_VAL;
  });
  if (Nodes nodes = model.quadrature(query, setup.options.resolution); !nodes.weights.empty()) {
    nodes.discrete = nodes.discrete || setup.inputs() > 1;
    Channel channel{
        nodes,
        tabulate(setup, cloud, nodes.points, divisors, [&](Index k, double peak, const auto&) {
          return std::exp(std::min(std::log(nodes.weights[k]) + peak, 300.0));
        })};
    const double possible = (divisors.array() < HUGE_VAL).select(cloud.weights, 0).sum();
    if ((channel.masses.view() * cloud.weights).sum() > kEnoughMass * possible) return channel;
  }
  // A drawn input weighs 1 / (count x its density), in which q and the peak cancel.
  const DrawnInputs sample = draw_inputs(setup, cloud, query, divisors, count, seed);
  return {{sample.inputs, std::vector(sample.inputs.size() / setup.inputs(), 0.0), true},
          tabulate(setup, cloud, sample.inputs, divisors, [&](Index, double, const auto& pair) {
            const double density = sample.rates[0] * pair.row(0).dot(cloud.weights) +
                                   sample.rates[1] * pair.row(1).dot(cloud.weights);
            return density > 1e-300 ? 1 / density : 0;
          })};
}

}  // namespace prospect::density
