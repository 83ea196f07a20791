// The defaults of a Model's optional functions.
#include "numerics/normal.hpp"
#include "prospect/density.hpp"

namespace prospect::density {

double Draws::normal() { return normal_quantile(uniform()); }

std::string Model::fault(Values /*query*/) const { return {}; }
std::vector<double> Model::point(Values /*query*/) const { return {}; }
Costs Model::costs() const { return {}; }
Nodes Model::grid(std::int64_t /*resolution*/) const { return {}; }
Nodes Model::quadrature(Values /*query*/, std::int64_t /*resolution*/) const { return {}; }
Nodes Model::split_cell(Values /*centre*/, Values /*x*/, std::int64_t /*resolution*/) const {
  return {};
}
bool Model::grid_holds(Values /*mean*/, Values /*sd*/, std::int64_t /*resolution*/) const {
  return true;
}
std::int64_t Model::search_dimensions() const { return 0; }
Query Model::query_at(Values /*unit*/) const { return passive(); }
double Model::unconstrain(std::span<double> /*theta*/) const { return 0; }
void Model::constrain(std::span<double> /*free*/) const {}

std::unique_ptr<Shortcut> Model::shortcut(const Particles& /*cells*/, Values /*weights*/,
                                          std::int64_t /*resolution*/, const Costs& /*costs*/,
                                          Risk /*risk*/) const {
  return nullptr;
}

void Model::log_joints(Values x, bool y, const Particles& particles, std::span<double> logs) const {
  std::vector<double> theta(names().parameters.size());
  for (std::int64_t i = 0; i < particles.count; ++i) {
    for (std::int64_t j = 0; j < std::ssize(theta); ++j) theta[j] = particles.parameter(j)[i];
    logs[i] = log_joint(x, y, theta);
  }
}

}  // namespace prospect::density
