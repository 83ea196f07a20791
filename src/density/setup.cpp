#include "density/setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "prospect/error.hpp"

namespace prospect::density {

std::vector<ModelInfo>& Models::all() {
  static std::vector<ModelInfo> all = {high_low_model(), three_gaussians_model(), pie_model(),
                                       strata_model()};
  return all;
}

void register_model(ModelInfo info) { ModelSpec::add(std::move(info)); }

Setup Setup::of(Options options) {
  using enum Options::Posterior;
  const ModelSpec spec = ModelSpec::parse(options.model);
  const Shared<Model> model = spec.make();
  options.model = spec.text();
  options.costs = options.costs.value_or(model->costs());
  options.costs->validate();
  const auto within = [](const char* option, Index value, Index least, Index most) {
    whole_number(option, std::to_string(value), least, most);
  };
  within("resolution", options.resolution, 8, 2000);
  within("particles", options.particles, 16, 1'000'000);
  within("outcome-nodes", options.outcome_nodes, 8, 100'000);
  within("evaluation-nodes", options.evaluation_nodes, 8, 100'000);

  const auto refuse_unless = [&](bool sound, std::string_view lacks, std::string_view remedy) {
    if (!sound)
      throw InputError(
          fmt::format("the model {} has no {}; {}", quote(options.model), lacks, remedy));
  };
  const bool has_grid = !model->grid(8).weights.empty();
  if (options.posterior == kAuto) options.posterior = has_grid ? kGrid : kParticles;
  refuse_unless(has_grid || options.posterior != kGrid, "grid", "use --posterior particles");
  refuse_unless(options.search == Options::Search::kList || model->search_dimensions() > 0,
                "continuous family of queries", "use --search list");
  if (options.plug_in && options.criterion != Options::Criterion::kRisk) {
    throw InputError("--plug-in is for the risk; leave it out with --criterion entropy");
  }
  return {options, model, model->names()};
}

void Setup::check(const Query& query) const {
  const bool whole = query.size() == names.query.size() &&
                     std::ranges::none_of(query, [](double value) { return std::isnan(value); });
  const std::string fault =
      whole ? model->fault(query)
            : fmt::format("give a number for each of {}", quote_all(names.query));
  if (!fault.empty())
    throw InputError(fmt::format("({}) is no query; {}", fmt::join(query, ", "), fault));
}

void Setup::check(const Record& record) const {
  check(record.query);
  if (std::ssize(record.x) != inputs() ||
      !std::ranges::all_of(record.x, [](double x) { return std::abs(x) <= 1e100; })) {
    throw InputError(fmt::format("({}) is no input; give a finite number for each of {}",
                                 fmt::join(record.x, ", "), quote_all(names.inputs)));
  }
  const std::vector<double> point = model->point(record.query);
  const auto as_printed = [](double a, double b) { return std::abs(a - b) <= 1e-5 * std::abs(a); };
  if (point.empty() ? model->log_q(record.x, record.query) > kLogZero
                    : std::ranges::equal(point, record.x, as_printed))
    return;
  throw InputError(fmt::format("x = ({}) lies outside its own query ({}); correct one of them",
                               fmt::join(record.x, ", "), fmt::join(record.query, ", ")));
}

double Setup::log_likelihood(const Record& record, Values theta) const {
  const auto either = [&] {
    return log_sum(model->log_joint(record.x, false, theta),
                   model->log_joint(record.x, true, theta));
  };
  const double joint = record.y ? model->log_joint(record.x, *record.y, theta) : either();
  if (!(joint > kLogZero)) return kLogZero;
  const double normaliser =
      model->point(record.query).empty() ? model->log_normaliser(theta, record.query) : either();
  return normaliser > kLogZero ? joint - normaliser : kLogZero;
}

Record Setup::draw(Values theta, const Query& query, Draws& draws) const {
  Record record{query, model->point(query), true};
  if (record.x.empty()) {
    record.x.resize(inputs());
    record.y = model->sample(theta, query, draws, record.x);
  } else {
    record.y = std::log(draws.uniform()) < log_likelihood(record, theta);
  }
  return record;
}

double log_sum(double a, double b) {
  const auto [least, most] = std::minmax(a, b);
  return least == kLogZero ? most : most + std::log(1 + std::exp(least - most));
}

}  // namespace prospect::density
