#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "cli/model_source.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "model/reliance.hpp"
#include "model/surrogate_selection.hpp"
#include "prospect/error.hpp"

namespace prospect {
namespace {

void write_relevance(const Context& context, Inputs& inputs) {
  if (inputs.options.model.pca > 0)
    throw InputError("with --pca the model has no features of the table's; leave it out");
  const std::vector<double> shares = inputs.take_learner(context.runtime()).model().relevance();
  Output output(context.arguments);
  output.csv().headings({"feature", "relevance"}).end_row();
  const std::vector<std::string> names = inputs.table.feature_names();
  for (std::size_t i = 0; i < shares.size(); ++i) (output.csv() << names[i] << shares[i]).end_row();
  output.finish();
}

/// Returns `#` comments that say which views and features the default model relies on, or "" if the
/// options leave it nothing to learn. A classifier is fitted to at most `most_labels` of the
/// labels.
std::string default_model_comments(const Context& context, Inputs& inputs, Index most_labels) {
  Problem problem = inputs.take_problem();
  if (const Index known = std::ssize(inputs.labels);
      known > most_labels && !inputs.learns_values()) {
    problem.labels.clear();
    for (const Index i :
         Rng(stream_seed(inputs.options.seed, "tuning rows")).sample(known, most_labels))
      problem.labels.push_back(inputs.labels[i]);
  }
  const Model model = Learner(std::move(problem), inputs.options, context.runtime()).model();
  if (!model.fitted().learned) return "";
  return fmt::format(
      "# Without this file, prospect chooses a model by itself.\n# {}\n",
      fmt::join(describe_reliance(model.fitted(), inputs.table.feature_names()), "\n# "));
}

/// Fits unwarped regressions to the numeric answers, and returns the most probable one as the lines
/// of a --config file, in the answers' own units.
std::string surrogate_settings(const Context& context, const Inputs& inputs, Examples data) {
  const ModelOptions& model = inputs.options.model;
  const Numbers& numbers = inputs.numbers.value().numbers;
  data.values =
      Eigen::Map<const Vector>(inputs.values.data(), data.size()).unaryExpr([](double value) {
        return std::isinf(value) ? std::nan("") : value;
      });
  if (const Index count = std::ssize(measured_rows(data)); count < 3)
    throw InputError(
        fmt::format("{} has {} numeric answers; a fit needs 3 or more", inputs.table.name, count));
  SurrogateHyperprior hyperprior = SurrogateHyperprior::of(
      inputs.options, numbers, inputs.scaling().apply(fixed_sample(inputs.table.features, 5000)));
  hyperprior.warps = false;
  const Surrogate fitted = fit_surrogate(hyperprior, std::move(data), nullptr, context.dispatcher);
  const auto& [weight, prior, warp, misfit] = fitted.priors[0];
  const Covariance& k = prior.covariance;
  const double constant = k.offset_variance * fitted.regressions[0].coefficients.view().sum();
  std::string text =
      fmt::format("scale = {}\nkernel = {}\nsignal-variance = {}\nmean = {}\nnoise-variance = {}\n",
                  model.standardise ? "standard" : "none", name_of(k.kernel()),
                  model.signal_variance.value_or(k.signal_variance * warp.unit * warp.unit),
                  model.mean.value_or(warp.undo(constant)),
                  model.noise_variance.value_or(prior.likelihood.positive.noise_variance *
                                                warp.unit * warp.unit));
  if (k.has_lengths())
    text += fmt::format("length-scale = {}\n", fmt::join(span_of(k.view.length_scale), ","));
  if (model.pca > 0) text += fmt::format("pca = {}\n", model.pca);
  if (numbers.threshold)
    text += fmt::format("threshold = {}\npositive = {}\n", *numbers.threshold,
                        name_of(numbers.positive));
  if (inputs.options.goal == GoalKind::kRegress) text += "goal = regress\n";
  return text;
}

void save_model(const Context& context, LabelledPool& pool, const std::string& path) {
  check_replaceable(path, FileKind::kModel);
  const SavedModel model = pool.take_model();
  model.write(path);
  context.console.note(fmt::format(
      "the model of {} labels is saved; `prospect predict --model {} --at TABLE` uses it",
      model.fitted.examples().size(), printable(path)));
}

void execute_fit(const Context& context) {
  const Arguments& arguments = context.arguments;
  check_destination(arguments, "output");
  check_destination(arguments, "save");
  const std::optional<std::string> save = arguments.text("save");
  if (arguments.text("checkpoint") && (!save || arguments.text("output")))
    throw InputError("--checkpoint is for saving a run's model; give --save, and no --output");
  TuneOptions options = read_tune_options(arguments);
  LabelledPool pool(context);
  if (save && !arguments.text("output")) return save_model(context, pool, *save);
  Inputs inputs = pool.inputs();
  if (save) save_model(context, pool, *save);
  if (inputs.options.model.relevance) return write_relevance(context, inputs);
  Examples data = Examples::of(inputs.table.features, inputs.labels);
  data.inputs = inputs.scaling().apply(std::move(data.inputs));
  if (inputs.learns_values()) {
    const std::string text = surrogate_settings(context, inputs, std::move(data));
    return write_result(arguments,
                        text + default_model_comments(context, inputs, options.most_labels));
  }
  if (data.distinct_classes() < 2) {
    throw InputError(
        fmt::format("{} has {} labels, not of both classes; label some rows of each first",
                    inputs.table.name, data.size()));
  }
  if (data.size() < 30) {
    context.console.note(fmt::format(
        "a fit to {} labels is unreliable; giving no hyperparameters usually does better",
        data.size()));
  }

  options.progress = [&](Index done, Index most) {
    context.console.progress("tuning the hyperparameters", done, most);
  };
  const TuneSummary tuned = tune(data, inputs.classes.size(), inputs.options.model, options,
                                 inputs.options.seed, context.console.notes());
  const ModelOptions& model = tuned.model;
  std::string text = fmt::format(
      "# The log evidence is {} on {} labels.\nscale = {}\nkernel = {}\nsignal-variance = {}\nmean "
      "= {}\n",
      tuned.log_evidence, tuned.labels, model.standardise ? "standard" : "none",
      name_of(model.kernel), *model.signal_variance, *model.mean);
  if (!model.length_scale.empty())
    text += fmt::format("length-scale = {}\n", fmt::join(model.length_scale, ","));
  if (model.pca > 0) text += fmt::format("pca = {}\n", model.pca);
  // The sign of the mean depends on which class is positive, so the file fixes their order.
  if (inputs.classes.guessed || arguments.text("classes")) {
    text += printable(fmt::format("classes = {}", fmt::join(inputs.classes.names, ","))) + '\n';
  }
  write_result(arguments, text + default_model_comments(context, inputs, options.most_labels));
}

}  // namespace

Command fit_command() {
  return {"fit",
          "POOL",
          "learn hyperparameters from the labelled rows, or save the model",
          "Maximises the EP evidence, and prints the result as a file that --config reads. Any\n"
          "hyperparameter that is given stays as it is. Comments at the end say which views and\n"
          "features the default model relies on. With --relevance it prints instead, for each\n"
          "feature, the probability that it matters. With --save it writes the model that predict\n"
          "would use under the same options, and tunes nothing unless --output is given too.\n",
          "prospect fit labelled.csv --output model.txt",
          {{"Saving",
            {{"save", "FILE", "write the model as one HDF5 file, which needs no pool"},
             checkpoint_option()}},
           tune_options(),
           {"Any point", {bounds_option()}},
           leave_out(number_options(), {"draws"}),
           table_options(),
           model_options()},
          execute_fit};
}

}  // namespace prospect
