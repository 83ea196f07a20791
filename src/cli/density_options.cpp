#include "cli/density_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/shared_options.hpp"
#include "density/rule.hpp"
#include "prospect/error.hpp"
#include "table/density_files.hpp"

namespace prospect {

std::vector<OptionGroup> density_options(std::vector<OptionGroup> own) {
  own.push_back(parameter_options(
      {"The model",
       {{"model", "NAME", "one of the models listed above"},
        {"cost-fp", "C", "the cost of calling a true 0 \"1\" (default 1)"},
        {"cost-fn", "C", "the cost of calling a true 1 \"0\" (default 1; strata: 10)"}}},
      density::ModelSpec::catalogue()));
  own.push_back(
      {"The method",
       {{"candidates", "FILE", "choose among these queries instead of the model's own"},
        {"risk", "HOW",
         "joint (default), or label-average, which ignores what an input says about the "
         "parameters"},
        {"criterion", "WHAT", "minimise the risk (default), or the posterior's entropy"},
        {"posterior", "FORM",
         "auto (default), grid or particles; or gaussian or mixture, which are refitted after each "
         "record"},
        {"search", "HOW",
         "list (default) tries the candidates; optimise searches all of the model's queries"},
        {"plug-in", "", "predict outcomes from the posterior's mode alone"},
        {"plain", "", "use the general lookahead, not the model's shortcut"},
        {"resolution", "N", "points along each side of a grid and its quadrature (default 200)"},
        {"particles", "P", "the number of particles, where there is no grid (default 4096)"},
        {"outcome-nodes", "K",
         "without a quadrature: answers imagined for each query (default 400)"},
        {"evaluation-nodes", "E",
         "without a quadrature: inputs at which decisions are judged (default 128)"}}});
  own.push_back({"The files", {encoding_option()}});
  return own;
}

std::string describe_models() { return describe("Models", density::ModelSpec::catalogue()); }

density::Setup read_setup(const Arguments& arguments) {
  using namespace density;
  if (!arguments.operands().empty()) {
    throw InputError(
        fmt::format("{} belongs to no option; give a model with --model, and a file with --records",
                    quote(arguments.operands()[0])));
  }
  const Settings given = read_settings(arguments, ModelSpec::catalogue());
  const ModelSpec spec = ModelSpec::parse(arguments.required("model"), given);
  for (const auto& [name, value] : given) {
    if (!spec.settings.contains(name))
      throw InputError(
          fmt::format("the model {} has no --{}; leave it out", quote(spec.name), name));
  }
  density::Options options{spec.text()};
  const auto choose = [&]<class T>(T& value, const char* name, const auto& names) {
    if (const auto text = arguments.text(name)) value = one_of<T>(name, *text, names);
  };
  choose(options.risk, "risk", kRiskNames);
  choose(options.criterion, "criterion", kCriterionNames);
  choose(options.posterior, "posterior", kPosteriorNames);
  choose(options.search, "search", kSearchNames);
  if (options.search != density::Options::Search::kList && arguments.text("candidates")) {
    throw InputError("--search optimise does not keep to --candidates; give only one of them");
  }
  const Costs usual = spec.make()->costs();
  options.costs = {arguments.number("cost-fp").value_or(usual.false_positive),
                   arguments.number("cost-fn").value_or(usual.false_negative)};
  options.plug_in = arguments.flag("plug-in");
  options.plain = arguments.flag("plain");
  const auto count = [&](Index& value, const char* name) {
    value = arguments.count(name, 1).value_or(value);
  };
  count(options.resolution, "resolution");
  count(options.particles, "particles");
  count(options.outcome_nodes, "outcome-nodes");
  count(options.evaluation_nodes, "evaluation-nodes");
  options.seed = read_seed(arguments);
  return Setup::of(options);
}

std::vector<density::Query> read_candidates(const Arguments& arguments, const Reading& reading,
                                            const density::Setup& setup) {
  const auto path = arguments.text("candidates");
  return path ? density::read_queries(*path, reading, setup) : std::vector<density::Query>();
}

density::Posterior read_posterior(const Context& context, const Reading& reading) {
  density::Posterior posterior(read_setup(context.arguments));
  if (const auto path = context.arguments.text("records"))
    density::read_records(*path, reading, posterior, context.dispatcher);
  return posterior;
}

void summarise(const density::Posterior& posterior, const density::Lookahead& lookahead,
               Console& console) {
  const density::Setup& setup = posterior.setup();
  const Vector mean = posterior.cloud()->mean();
  const Vector spread = posterior.cloud()->covariance().diagonal().cwiseSqrt();
  std::vector<std::string> moments;
  for (Index i = 0; i < mean.size(); ++i)
    moments.push_back(
        fmt::format("{} = {:.5g} +- {:.2g}", setup.names.parameters[i], mean[i], spread[i]));
  console.note(
      fmt::format("after {} records, {}", posterior.records().size(), fmt::join(moments, ", ")));
  console.note(fmt::format("{}; the risk is {:.5g}", density::describe_rule(setup, lookahead),
                           lookahead.present_risk()));
  const Shared<density::Cloud> prior = density::Posterior(setup).cloud();
  const Vector prior_spread = prior->covariance().diagonal().cwiseSqrt();
  if (((mean - prior->mean()).array().abs() > 5 * prior_spread.array()).any()) {
    console.note(
        "the records lie far outside the model's prior, so these figures mean little; scale the "
        "inputs to the model's units, or widen its prior");
  }
  if (lookahead.dominance() < 0.15) return;
  console.note(fmt::format(
      "the particles are too few for this many inputs (one explains {:.0f}% of a typical input), "
      "so risks are too low and gains too high; raise --particles, or use fewer inputs",
      100 * lookahead.dominance()));
}

}  // namespace prospect
