#include "density/rejuvenate.hpp"

#include "base/random.hpp"

namespace prospect::density {
namespace {

/// Moves the particles by random-walk Metropolis sweeps. A task moves one block of them, with a
/// random stream of its own.
struct MoveJob {
  static constexpr std::string_view kName = "rejuvenating";
  static constexpr Index kBlock = 64;
  static constexpr int kSweeps = 8;

  Setup setup;
  std::vector<Record> records;
  double power;   ///< The exponent of the last record's likelihood.
  Matrix states;  ///< Each row is a theta, and then the log of the target there.
  Matrix steps;   ///< A proposal adds this matrix times a vector of standard normals.
  std::uint64_t seed;

  void fields(auto& archive) {
    Index count = std::ssize(records);
    archive(setup, count, power, states, steps, seed);
    records.resize(count);
    for (Record& record : records) archive(record.query, record.x, record.y);
  }

  [[nodiscard]] double log_target(const Vector& at) const {
    const Values theta = span_of(at);
    double sum = setup.model->log_prior(theta);
    for (const Record& record : records) {
      if (!(sum > kLogZero)) return kLogZero;
      sum += (&record == &records.back() ? power : 1) * setup.log_likelihood(record, theta);
    }
    return sum;
  }

  [[nodiscard]] Matrix run(Index block) const {
    const Index size = steps.rows();
    Matrix moved =
        states.middleRows(block * kBlock, std::min(kBlock, states.rows() - block * kBlock));
    Rng rng(stream_seed(seed, "block", block));
    Vector normals(size);
    for (auto state : moved.rowwise()) {
      for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (double& normal : normals) normal = rng.normal();
        const Vector proposal = state.head(size).transpose() + steps.lazyProduct(normals);
        const double there = log_target(proposal);
        if (std::log(rng.uniform()) < there - state[size]) state << proposal.transpose(), there;
      }
    }
    return moved;
  }
};

double effective_size(const Vector& weights) {
  return weights.sum() * weights.sum() / weights.squaredNorm();
}

/// Returns the next power of the likelihood: the largest of rest, rest / 2, ... that keeps a
/// quarter of the effective size of the particles which the record allows. Halving stops at
/// kLeastPower.
double next_power(const Cloud& cloud, const Vector& logs, double rest) {
  constexpr double kLeastPower = 1.0 / 64;
  const auto left = [&](double power) {
    return effective_size(cloud.weights.array() * (power * (logs.array() - logs.maxCoeff())).exp());
  };
  const double enough = left(1e-12) / 4;
  double power = rest;
  while (power > kLeastPower && left(power) < enough) power /= 2;
  return power;
}

}  // namespace

double temper(const Setup& setup, const std::vector<Record>& records, double log_evidence,
              std::uint64_t seed, Cloud& cloud, Dispatcher& dispatcher) {
  const Index count = setup.options.particles;
  const Index size = setup.parameters();
  Rng rng(seed);
  double rest = 1;
  for (Index stage = 0; rest > 0; ++stage) {
    const Vector logs =
        cloud.map([&](Values theta) { return setup.log_likelihood(records.back(), theta); });
    const double power = next_power(cloud, logs, rest);
    rest -= power;
    log_evidence += cloud.reweight(power * logs);
    if (effective_size(cloud.weights) >= static_cast<double>(count) / 2) continue;

    const Rows parents = cloud.resample(count, rng.uniform());
    Matrix states(count, size + 1);
    states << cloud.thetas(parents, kAll), cloud.log_density(parents).array() + log_evidence;
    const Matrix steps = 2.38 / std::sqrt(size) * cholesky_factor(cloud.covariance());
    dispatcher.each(
        MoveJob{setup, records, 1 - rest, states, steps, stream_seed(seed, "stage", stage)},
        divide_up(count, MoveJob::kBlock), [&](Index block, const Matrix& moved) {
          states.middleRows(block * MoveJob::kBlock, moved.rows()) = moved;
        });
    cloud = {states.leftCols(size), Vector::Constant(count, 1 / static_cast<double>(count)),
             states.col(size).array() - log_evidence};
  }
  return log_evidence;
}

}  // namespace prospect::density
