#include "run/density_picture.hpp"

#include <set>

#include "density/rule.hpp"
#include "numerics/normal.hpp"
#include "store/matrices.hpp"

namespace prospect::density {
namespace {

/// Returns two rows for each of the first parameters: a grid of its values, then its marginal
/// density there. A normal kernel, an eighth as wide as its standard deviation, smooths the cells
/// or particles.
Matrix marginal_curves(const Cloud& cloud, const Vector& spreads) {
  constexpr Index kMostShown = 6;
  constexpr Index kPoints = 80;
  Matrix curves(2 * std::min(kMostShown, spreads.size()), kPoints);
  for (Index j = 0; 2 * j < curves.rows(); ++j) {
    const auto values = cloud.thetas.col(j).array();
    const double mean = values.matrix().dot(cloud.weights);
    const double width = std::max(spreads[j] / 8, 1e-9);
    curves.row(2 * j) =
        Vector::LinSpaced(kPoints, std::max(values.minCoeff() - 2 * width, mean - 32 * width),
                          std::min(values.maxCoeff() + 2 * width, mean + 32 * width));
    for (Index i = 0; i < kPoints; ++i) {
      curves(2 * j + 1, i) =
          ((values - curves(2 * j, i)) / width).unaryExpr(&normal_pdf).matrix().dot(cloud.weights) /
          width;
    }
  }
  return curves;
}

/// Returns the valid queries on a grid of at most 21 x 21 of the finite values that the candidates
/// take. There are none unless a query has two parameters.
std::vector<Query> surface_queries(const Setup& setup, const std::vector<Query>& candidates) {
  std::set<double> taken;
  for (const Query& query : candidates) taken.insert(query.begin(), query.end());
  std::erase_if(taken, [](double value) { return std::isinf(value); });
  const std::vector<double> ends(taken.begin(), taken.end());
  const Index stride = std::max<Index>(1, divide_up(std::ssize(ends) - 1, 20));
  std::vector<Query> all;
  for (Index i = 0; setup.names.query.size() == 2 && i < std::ssize(ends); i += stride) {
    for (Index j = 0; j < std::ssize(ends); j += stride) {
      if (const Query query = {ends[i], ends[j]}; setup.model->fault(query).empty())
        all.push_back(query);
    }
  }
  return all;
}

/// Returns a row for each query: its `width` parameters, then the risk expected after its answer.
Array<double> risks(const QuerySearch& step, const std::vector<Query>& queries, Index width,
                    Dispatcher& dispatcher) {
  Array<double> lines{{}, std::ssize(queries), width + 1};
  for (const Suggestion& one : step.assess(queries, dispatcher)) {
    lines.values.insert(lines.values.end(), one.query.begin(), one.query.end());
    lines.values.push_back(one.risk);
  }
  return lines;
}

}  // namespace

void store_records(const Posterior& posterior, Document& document) {
  const Model::Names& names = posterior.setup().names;
  document.set(layout::density::kParameterNames, names.parameters);
  document.set(layout::density::kInputNames, names.inputs);
  document.set(layout::density::kQueryNames, names.query);
  Array<double> lines{
      {}, std::ssize(posterior.records()), std::ssize(names.query) + std::ssize(names.inputs) + 1};
  for (const auto& [query, x, y] : posterior.records()) {
    for (const auto* part : {&query, &x})
      lines.values.insert(lines.values.end(), part->begin(), part->end());
    lines.values.push_back(y ? static_cast<double>(*y) : std::nan(""));
  }
  document.set(layout::density::kRecords, lines);
}

void store_picture(const Posterior& posterior, std::vector<Query> candidates,
                   Dispatcher& dispatcher, Document& document) {
  constexpr Index kSample = 600;
  const Setup& setup = posterior.setup();
  const Cloud& cloud = *posterior.cloud();
  const QuerySearch step(posterior);
  if (candidates.empty()) candidates = setup.model->candidates(setup.options.resolution);
  const Index width = std::ssize(setup.names.query);
  document.set(layout::density::kCandidates, risks(step, candidates, width, dispatcher));
  document.set(layout::density::kSurface,
               risks(step, surface_queries(setup, candidates), width, dispatcher));
  document.set(layout::density::kPresentRisk, step.lookahead().present_risk());
  document.set(layout::density::kRule, describe_rule(setup, step.lookahead()));

  Matrix moments(setup.parameters(), 2);
  moments << cloud.mean(), cloud.covariance().diagonal().cwiseSqrt();
  document.set(layout::density::kMoments, to_array(moments));
  document.set(layout::density::kMarginals, to_array(marginal_curves(cloud, moments.col(1))));
  document.set(layout::density::kSample,
               to_array(cloud.thetas(cloud.resample(kSample, 0.5),
                                     Eigen::seqN(0, std::min<Index>(2, setup.parameters())))));
  store_records(posterior, document);
}

}  // namespace prospect::density
