#include "density/posterior.hpp"

#include <fmt/format.h>

#include "base/random.hpp"
#include "density/parametric.hpp"
#include "density/rejuvenate.hpp"
#include "prospect/error.hpp"

namespace prospect::density {
namespace {

Cloud prior_cloud(const Setup& setup, std::uint64_t seed) {
  const Model& model = *setup.model;
  if (setup.options.posterior != Options::Posterior::kGrid) {
    return draw_cloud(setup.options.particles, setup.parameters(), seed,
                      [&](Draws& draws, std::span<double> theta) {
                        model.sample_prior(draws, theta);
                        return model.log_prior(theta);
                      });
  }
  const auto [points, volumes, discrete] = model.grid(setup.options.resolution);
  const Index cells = std::ssize(volumes);
  Cloud cloud{Eigen::Map<const Matrix>(points.data(), cells, setup.parameters()),
              Eigen::Map<const Vector>(volumes.data(), cells), Vector::Zero(cells)};
  cloud.reweight(cloud.map([&](Values theta) { return model.log_prior(theta); }));
  return cloud;
}

/// Returns the log of the record's mean likelihood over the grid's cell at `centre`. That differs
/// from its value at the centre only if the record's input cuts the cell.
double cell_log_likelihood(const Setup& setup, const Record& record, Values centre) {
  const Nodes pieces = setup.model->split_cell(centre, record.x, setup.options.resolution);
  double sum = pieces.weights.empty() ? setup.log_likelihood(record, centre) : kLogZero;
  for (std::size_t i = 0; i < pieces.weights.size(); ++i) {
    const Values theta = Values(pieces.points).subspan(i * centre.size(), centre.size());
    sum = log_sum(sum, std::log(pieces.weights[i]) + setup.log_likelihood(record, theta));
  }
  return sum;
}

bool grid_holds(const Setup& setup, const Cloud& cloud) {
  const Vector mean = cloud.mean();
  Vector sd(mean.size());
  for (Index j = 0; j < sd.size(); ++j)
    sd[j] = std::sqrt((cloud.thetas.col(j).array() - mean[j]).square().matrix().dot(cloud.weights));
  return setup.model->grid_holds(span_of(mean), span_of(sd), setup.options.resolution);
}

}  // namespace

Posterior::Posterior(Setup setup) : setup_(std::move(setup)) {
  cloud_ = share(prior_cloud(setup_, seed("prior")));
}

std::uint64_t Posterior::seed(std::string_view purpose) const {
  return stream_seed(setup_.options.seed, purpose, 0, std::ssize(records_));
}

Vector Posterior::log_likelihoods(const Record& record) const {
  setup_.check(record);
  const bool on_grid = setup_.options.posterior == Options::Posterior::kGrid;
  Vector logs = cloud_->map([&](Values theta) {
    return on_grid ? cell_log_likelihood(setup_, record, theta)
                   : setup_.log_likelihood(record, theta);
  });
  if (std::isfinite(logs.maxCoeff())) return logs;
  throw InputError(fmt::format("the record is impossible under the model{}; correct it{}",
                               records_.empty() ? "" : " and the records before it",
                               on_grid ? ", or if it is only barely possible raise --resolution"
                                       : ", or if it is only very unlikely raise --particles"));
}

void Posterior::check(const Record& record) const { static_cast<void>(log_likelihoods(record)); }

void Posterior::observe(const Record& record, Dispatcher& dispatcher) {
  using enum Options::Posterior;
  const Vector logs = log_likelihoods(record);
  const Options::Posterior form = setup_.options.posterior;
  std::vector<Record> records = records_;
  records.push_back(record);
  Cloud cloud = *cloud_;
  if (form == kParticles) {
    log_evidence_ = temper(setup_, records, log_evidence_, seed("rejuvenation"), cloud, dispatcher);
  } else {
    cloud.reweight(logs);
    if (form != kGrid) cloud = refit(setup_, cloud, form == kGaussian ? 1 : 3, seed("refit"));
  }
  if (form == kGrid && !grid_holds(setup_, cloud)) {
    Setup with_particles = setup_;
    with_particles.options.posterior = kParticles;
    Posterior again(std::move(with_particles));
    for (const Record& one : records) again.observe(one, dispatcher);
    *this = std::move(again);
    return;
  }
  cloud_ = share(std::move(cloud));
  records_ = std::move(records);
}

}  // namespace prospect::density
