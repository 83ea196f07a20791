#include "density/rule.hpp"

#include <fmt/format.h>

#include "base/random.hpp"

namespace prospect::density {
namespace {

/// Returns the nearest linear rule in words. It is fitted by least squares on the log odds of the
/// costs, weighted towards the boundary.
std::string linear_rule(const Setup& setup, const Lookahead& lookahead) {
  const Masses& masses = lookahead.masses();
  Matrix design = Matrix::Ones(std::ssize(masses), setup.inputs() + 1);
  design.rightCols(setup.inputs()) =
      Eigen::Map<const Matrix>(lookahead.nodes().points.data(), design.rows(), setup.inputs());
  Vector odds(design.rows());
  for (Index e = 0; e < odds.size(); ++e) {
    odds[e] = std::log((setup.costs().false_negative * masses[e][1] + 1e-300) /
                       (setup.costs().false_positive * masses[e][0] + 1e-300));
  }
  const Matrix weighted =
      design.transpose() * (1 + odds.array().square()).inverse().matrix().asDiagonal();
  const Matrix root = cholesky_factor(weighted.lazyProduct(design));
  const Vector slopes = root.transpose().triangularView<Eigen::Upper>().solve(
      root.triangularView<Eigen::Lower>().solve(weighted * odds));

  std::string text = fmt::format("answer 1 roughly where {:.3g}", slopes[0]);
  for (Index i = 0; i < setup.inputs(); ++i) {
    text += fmt::format(" {} {:.3g} {}", slopes[i + 1] < 0 ? '-' : '+', std::abs(slopes[i + 1]),
                        setup.names.inputs[i]);
  }
  return text + " >= 0 (--at classifies exactly)";
}

}  // namespace

std::optional<Thresholds> Thresholds::of(const Setup& setup, const Lookahead& lookahead) {
  const Nodes& nodes = lookahead.nodes();
  if (setup.inputs() != 1 || nodes.weights.empty() || nodes.weights[0] == 0) return {};
  const auto margin = [&](std::size_t e) {
    return advantage(setup.costs(), lookahead.masses()[e]) / nodes.weights[e];
  };
  Thresholds rule{margin(0) >= 0, {}};
  for (std::size_t e = 1; e < nodes.weights.size(); ++e) {
    if ((margin(e - 1) >= 0) == (margin(e) >= 0)) continue;
    const double share =
        nodes.discrete ? 1
                       : std::clamp(margin(e - 1) / (margin(e - 1) - margin(e)), 1e-6, 1 - 1e-6);
    rule.switches.push_back(std::lerp(nodes.points[e - 1], nodes.points[e], share));
  }
  return rule;
}

std::string describe_rule(const Setup& setup, const Lookahead& lookahead) {
  const auto rule = Thresholds::of(setup, lookahead);
  if (!rule) return linear_rule(setup, lookahead);
  bool answer = rule->first_answer;
  std::string text =
      fmt::format("answer {:d}{}", answer, rule->switches.empty() ? " everywhere" : "");
  for (const double at : rule->switches) {
    answer = !answer;
    text += fmt::format(", then {:d} from {} = {:.4g}", answer, setup.names.inputs[0], at);
  }
  return text;
}

TrueCost::TrueCost(const Setup& setup, Values theta) : setup_(setup), cumulative_(1) {
  constexpr Index kDrawn = 1000;
  const Index finer = setup.inputs() == 1 ? 100 : 1;  // A threshold may cut a cell anywhere.
  const Cloud truth{Eigen::Map<const Eigen::RowVectorXd>(theta.data(), std::ssize(theta)),
                    Vector::Ones(1), Vector::Zero(1)};
  const auto add = [&](double negative, double positive) {
    bayes_cost_ +=
        std::min(setup.costs().false_positive * negative, setup.costs().false_negative * positive);
    cumulative_.push_back({cumulative_.back()[0] + negative, cumulative_.back()[1] + positive});
  };
  const Nodes nodes =
      setup.model->quadrature(setup.model->passive(), finer * setup.options.resolution);
  inputs_ = nodes.points;
  for (Index e = 0; e < std::ssize(nodes.weights); ++e) {
    const Values x = Values(inputs_).subspan(e * setup.inputs(), setup.inputs());
    add(nodes.weights[e] * std::exp(setup.model->log_joint(x, false, theta)),
        nodes.weights[e] * std::exp(setup.model->log_joint(x, true, theta)));
  }
  if (cumulative_.back()[0] + cumulative_.back()[1] > kEnoughMass) return;

  const Channel drawn = make_channel(setup, truth, setup.model->passive(), kDrawn,
                                     stream_seed(setup.options.seed, "judge"));
  inputs_ = drawn.nodes.points;
  cumulative_.resize(1);
  bayes_cost_ = 0;
  for (Index e = 0; e < drawn.size(); ++e) add(drawn.masses[2 * e][0], drawn.masses[2 * e + 1][0]);
}

double TrueCost::cost(const Cloud& cloud, const Lookahead& lookahead) const {
  const Costs& costs = setup_.costs();
  const auto of_answer = [&](bool answer, Index first, Index end) {
    const Index wrong = answer ? 0 : 1;
    return (answer ? costs.false_positive : costs.false_negative) *
           (cumulative_[end][wrong] - cumulative_[first][wrong]);
  };
  double sum = 0;
  if (auto rule = Thresholds::of(setup_, lookahead); rule && std::ranges::is_sorted(inputs_)) {
    rule->switches.push_back(HUGE_VAL);
    Index first = 0;
    for (bool answer = rule->first_answer; const double at : rule->switches) {
      const Index end = std::ranges::lower_bound(inputs_, at) - inputs_.begin();
      sum += of_answer(std::exchange(answer, !answer), std::exchange(first, end), end);
    }
    return sum;
  }
  const Masses masses = predict(setup_, cloud, inputs_);
  for (Index e = 0; e < std::ssize(masses); ++e)
    sum += of_answer(advantage(costs, masses[e]) >= 0, e, e + 1);
  return sum;
}

}  // namespace prospect::density
