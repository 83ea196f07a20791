#include "density/lookahead.hpp"

#include "base/random.hpp"
#include "density/quadrature.hpp"
#include "numerics/product.hpp"
#include "numerics/subnormals.hpp"

namespace prospect::density {
namespace {

/// Converts joint densities to those of Risk::kLabelAverage, which keeps each theta's share of the
/// labels at x_k, but gives all of them the mean density of x_k.
void average_labels(const Cloud& cloud, PaddedMatrix<double>& joints) {
  for (Index k = 0; 2 * k < joints.rows(); ++k) {
    auto pair = joints.view().middleRows(2 * k, 2);
    const Eigen::RowVectorXd either = pair.row(0) + pair.row(1);
    const Eigen::RowVectorXd factors =
        (either.array() > 1e-300).select(either.dot(cloud.weights) / either.array(), 0);
    pair.array().rowwise() *= factors.array();
  }
}

/// Returns the posterior mean of each row of `joints`.
Masses mean_masses(const Cloud& cloud, const PaddedMatrix<double>& joints) {
  Masses masses(joints.rows() / 2);
  for (Index row = 0; row < joints.rows(); ++row)
    masses[row / 2][row % 2] = joints.view().row(row).dot(cloud.weights);
  return masses;
}

/// Returns the figure that Lookahead::dominance() describes.
double dominance_in(const Cloud& cloud, const PaddedMatrix<double>& joints) {
  double sum = 0;
  for (Index k = 0; 2 * k < joints.rows(); ++k) {
    const Vector shares = (joints.view().row(2 * k) + joints.view().row(2 * k + 1))
                              .transpose()
                              .cwiseProduct(cloud.weights);
    sum += shares.maxCoeff() / (shares.sum() + 1e-300);
  }
  return 2 * sum / static_cast<double>(joints.rows());
}

/// Returns the mutual information between theta and the outcome, in nats.
double information(const Cloud& cloud, const Channel& channel) {
  double sum = 0;
  for (Index k = 0; k < channel.masses.rows(); ++k) {
    const auto row = channel.masses.view().row(k);
    const double mass = row.dot(cloud.weights);
    if (mass > 1e-300)
      sum += (row.array() * (row.array() / mass).max(1e-300).log()).matrix().dot(cloud.weights);
  }
  return sum;
}

}  // namespace

Masses predict(const Setup& setup, const Cloud& cloud, Values inputs) {
  Masses masses;
  for (Index first = 0; first < std::ssize(inputs); first += 2 * setup.inputs()) {
    PaddedMatrix<double> joints =
        joints_at(setup, cloud,
                  inputs.subspan(first, std::min(2 * setup.inputs(), std::ssize(inputs) - first)));
    if (setup.options.risk == Risk::kLabelAverage) average_labels(cloud, joints);
    std::ranges::copy(mean_masses(cloud, joints), std::back_inserter(masses));
  }
  return masses;
}

Lookahead::Lookahead(Setup setup, Shared<Cloud> cloud, std::uint64_t seed)
    : setup_(std::move(setup)), cloud_(std::move(cloud)), seed_(seed) {
  const Options& options = setup_.options;
  const Model& model = *setup_.model;
  const auto [fp, fn] = setup_.costs();
  const Vector& weights = cloud_->weights;
  if (options.posterior == Options::Posterior::kGrid && !options.plain && !options.plug_in) {
    shortcut_ = model.shortcut(cloud_->particles(), span_of(weights), options.resolution,
                               setup_.costs(), options.risk);
  }
  if (shortcut_) {
    nodes_ = model.quadrature(model.passive(), options.resolution);
    masses_ = shortcut_->masses();
  } else {
    Channel judged = make_channel(setup_, *cloud_, model.passive(), options.evaluation_nodes,
                                  stream_seed(seed, "evaluation"));
    if (options.risk == Risk::kLabelAverage) average_labels(*cloud_, judged.masses);
    nodes_ = judged.nodes;
    masses_ = mean_masses(*cloud_, judged.masses);
    cost_differences_ = PaddedMatrix<double>(cloud_->size(), judged.size());
    totals_.setZero(cloud_->size());
    for (Index i = 0; i < cloud_->size(); ++i) {
      for (Index e = 0; e < judged.size(); ++e) {
        const double if_positive = weights[i] * fp * judged.masses[2 * e][i];
        const double if_negative = weights[i] * fn * judged.masses[2 * e + 1][i];
        cost_differences_[i][e] = if_positive - if_negative;
        totals_[i] += if_positive + if_negative;
      }
    }
    if (!nodes_.weights.empty() && nodes_.weights[0] == 0)
      dominance_ = dominance_in(*cloud_, judged.masses);
    if (options.plug_in) mode_ = cloud_->mode();
  }
  std::vector<double> advantages;
  for (const auto& mass : masses_) {
    advantages.push_back(advantage(setup_.costs(), mass));
    risk_ += (fp * mass[0] + fn * mass[1]) / 2;
  }
  risk_ = std::max(0.0, risk_ - absolute_mass(advantages.data(), nodes_) / 2);
}

double Lookahead::gain(const Channel& channel) const {
  const PaddedMatrix<double> g = multiply(channel.masses, cost_differences_);
  const Vector before = g.view().colwise().sum();
  double spread = -absolute_mass(before.data(), nodes_);
  for (Index k = 0; k < g.rows(); ++k) spread += absolute_mass(g[k], nodes_);
  return std::max(0.0, spread) / 2;
}

// Outcomes are weighted as the mode alone predicts, but each still updates the whole posterior. The
// work saved is that of the outcomes which the mode rules out.
double Lookahead::plug_in_risk(const Channel& channel) const {
  Rows likely = consecutive(channel.masses.rows());
  std::erase_if(likely, [&](Index k) { return channel.masses[k][mode_] < 1e-6; });
  const PaddedMatrix<double> a = to_padded(channel.masses.view()(likely, kAll));
  const PaddedMatrix<double> g = multiply(a, cost_differences_);
  double sum = 0;
  double total = 0;
  for (Index k = 0; k < a.rows(); ++k) {
    const auto row = a.view().row(k);
    sum += row[mode_] * (row.dot(totals_) - absolute_mass(g[k], nodes_)) / 2 /
           row.dot(cloud_->weights);
    total += row[mode_];
  }
  return total > 0 ? sum / total : risk_;
}

Suggestion Lookahead::assess(const Query& query) const {
  const Options& options = setup_.options;
  const bool by_entropy = options.criterion == Options::Criterion::kEntropy;
  Suggestion result{query};
  if (shortcut_) result.gain = shortcut_->gain(query);
  if (!shortcut_ || by_entropy) {
    const FlushSubnormals flush;
    Channel channel = make_channel(setup_, *cloud_, query, options.outcome_nodes / 2, seed_);
    channel.normalise();
    if (!shortcut_) result.gain = options.plug_in ? risk_ - plug_in_risk(channel) : gain(channel);
    if (by_entropy) result.entropy = cloud_->entropy() - information(*cloud_, channel);
  }
  result.risk = std::max(0.0, risk_ - result.gain);
  return result;
}

}  // namespace prospect::density
