#include "cli/study.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/limits.hpp"
#include "base/option_values.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/runs_options.hpp"
#include "cli/shared_options.hpp"
#include "cli/study_tables.hpp"
#include "model/features.hpp"
#include "prospect/error.hpp"
#include "strategy/registry.hpp"
#include "study/study.hpp"
#include "table/generate.hpp"

namespace prospect {
namespace {

/// Returns the inputs' threshold and side. A study needs classes, so without one it takes the
/// median.
Numbers numbers_for_study(const Inputs& inputs) {
  Numbers numbers = inputs.numbers ? inputs.numbers->numbers : Numbers();
  if (inputs.has_classes() || inputs.values.empty()) return numbers;
  std::vector<double> values = inputs.values;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  numbers.threshold = values[values.size() / 2];
  return numbers;
}

/// Returns every row of the table with its class, which is -1 if it has no label. If the model
/// learns from values, those are included too.
Examples study_rows(const Inputs& inputs, const Numbers& numbers) {
  Examples data{inputs.table.features, Rows(inputs.table.rows(), -1)};
  if (inputs.learns_values()) data.values = Vector::Constant(data.size(), std::nan(""));
  for (std::size_t i = 0; i < inputs.labels.size(); ++i) {
    const auto [row, label] = inputs.labels[i];
    data.classes[row] = inputs.has_classes() ? label : numbers.class_of(inputs.values[i]);
    if (inputs.learns_values()) data.values[row] = inputs.values[i];
  }
  return data;
}

/// Returns the design of a study on a file, and sets `options.positive_class` from its labels.
Design table_design(const Context& context, Options& options) {
  const Arguments& arguments = context.arguments;
  if (arguments.text("features")) {
    throw InputError(
        "--features is for a synthetic table; for a file, leave columns out with --ignore");
  }
  Sources sources = read_sources(arguments);
  sources.numbers = read_number_options(arguments, options, context.console.notes());
  const Inputs inputs = load_inputs(sources, options, context.console.notes());
  options.positive_class = inputs.options.positive_class;
  const Numbers numbers = numbers_for_study(inputs);
  Design design;
  design.threshold = numbers.threshold;
  design.positive = numbers.positive;
  design.features = inputs.table.features.cols();
  design.costs = inputs.costs;
  design.data = study_rows(inputs, numbers);
  const Index known = std::ssize(design.known());
  if (known < std::ssize(inputs.labels)) {
    throw InputError(
        "some rows are labelled more than once; a study needs one true label for each");
  }
  if (known > 0 && known < inputs.table.rows()) {
    context.console.note(
        fmt::format("{} rows have no label and are left out", inputs.table.rows() - known));
  }
  design.pool_size = std::clamp<Index>(known / 2, 3, 1000);
  if (const auto path = arguments.text("test")) {
    const Table test = read_other(*path, inputs, sources.columns, context.console.notes());
    const Scaling scaling = inputs.scaling();
    if (settle_kernel(inputs.options.model, scaling.apply(inputs.table.features)) ==
        Kernel::kTanimoto) {
      require_bits(
          {span_of(test.features), test.features.cols(), {}, std::bind_front(&Table::place, &test)},
          scaling);
    }
    if (sources.numbers) sources.numbers->numbers = numbers;
    const auto [classed, values] = read_labels_like(labels_of(test), inputs.classes, sources,
                                                    test.decimal_commas, context.console.notes());
    design.test = Examples::of(test.features, classed);
    if (inputs.learns_values())
      design.test.values = Eigen::Map<const Vector>(values.data(), std::ssize(values));
    if (design.test.size() == 0) {
      throw InputError(fmt::format(
          "{} has no labels to test against; give it the pool's label column", test.name));
    }
    design.pool_size = known;
  }
  if (const auto path = arguments.text("folds")) {
    design.folds = read_folds(*path, design.data, sources.columns.reading);
    design.pool_size = std::ssize(std::ranges::max(design.folds, {}, &Rows::size));
  }
  return design;
}

Design read_design(const Context& context, Options& options) {
  const Arguments& arguments = context.arguments;
  const std::string& name = arguments.operand("table");
  const Generator* generator =
      std::filesystem::is_regular_file(name) ? nullptr : find_generator(name);
  Design design;
  if (generator == nullptr) {
    design = table_design(context, options);
  } else {
    const auto refuse_if_given = [&](const std::string& option) {
      if (!arguments.text(option)) return;
      throw InputError(
          fmt::format("{} draws new rows for every run; --{} needs a file", name, option));
    };
    for (const Option& option : table_options().options) refuse_if_given(option.name);
    for (const char* option : {"test", "folds", "cost-matrix", "threshold", "positive"})
      refuse_if_given(option);
    design.generator = name;
    design.costs = CostMatrix::of(options.costs);
    design.features = arguments.count("features", generator->features, kMostGeneratedFeatures)
                          .value_or(generator->features);
    design.pool_size = generator->default_rows;
  }
  design.pool_size = arguments.count("pool-size", 3, 100'000'000).value_or(design.pool_size);
  design.test_size = arguments.count("test-size", 1, 10'000'000);
  if (const std::string start = arguments.text("start").value_or("both"); start != "both") {
    if (start != "none" && !parse_number(start))
      throw InputError(
          fmt::format("--start is {}; give both, none or a number of labels", quote(start)));
    design.start = start == "none" ? 0 : arguments.count("start", 0, kLabelLimit.most);
  }
  return design;
}

std::vector<std::string> listed_strategies(const Arguments& arguments) {
  return arguments.text("strategies") ? arguments.list("strategies") : Texts{Options().strategy};
}

StudyOptions read_study_options(const Context& context) {
  const Arguments& arguments = context.arguments;
  StudyOptions study;
  for (const std::string& text : listed_strategies(arguments)) {
    const StrategySpec spec = StrategySpec::parse(text, read_strategy_settings(arguments));
    static_cast<void>(spec.make());
    study.strategies.push_back(spec.text());
  }
  study.runs = read_runs(context);
  study.queries = arguments.count("queries", 1).value_or(study.queries);
  if (one_of<bool>("hyperparameters", arguments.text("hyperparameters").value_or("online"),
                   {{"online", false}, {"hindsight", true}})) {
    study.hindsight = read_tune_options(arguments);
  }

  study.target_accuracy = arguments.number("target-accuracy");
  if (const double target = study.target_accuracy.value_or(1); target <= 0 || target > 1) {
    throw InputError(fmt::format("--target-accuracy is {}; give a fraction, such as 0.9", target));
  }
  study.source = printable(arguments.operand("table"));
  return study;
}

void execute_study(const Context& context) {
  const Arguments& arguments = context.arguments;
  Output summary(arguments);

  std::optional<Output> curves;
  std::optional<Output> run_curves;
  if (arguments.text("curves")) curves.emplace(arguments, "curves");
  if (arguments.text("run-curves")) run_curves.emplace(arguments, "run-curves");
  const StudyResults results = make_study(context);
  write_summary(results, arguments.number("target-accuracy"), summary.csv());
  summary.finish();
  if (curves) {
    write_curves(results, curves->csv());
    curves->finish();
  }
  if (run_curves) {
    write_run_curves(results, run_curves->csv());
    run_curves->finish();
  }
}

}  // namespace

StudyResults make_study(const Context& context) {
  const Arguments& arguments = context.arguments;
  const StudyOptions study = read_study_options(context);

  Options options = read_options(arguments);
  const Design design = read_design(context, options);
  StudyResults results =
      run_study(design, options, study, context.dispatcher, context.console.notes());
  // Scripts look a strategy up under the name that they gave it.
  const std::vector<std::string> names = listed_strategies(arguments);
  for (std::size_t i = 0; i < names.size(); ++i) results.curves[i].strategy = names[i];
  return results;
}

Command study_command() {
  return {
      "study",
      "TABLE",
      "compare strategies over repeated simulated runs",
      "TABLE is a labelled table, or a name from `prospect generate --help`. Each run draws a\n"
      "pool, starts from one label of each class, and is tested on the other rows. All\n"
      "strategies get the same pools and starts, and random is always among them. Prints a line\n"
      "for each.\n\n" +
          describe_strategies(),
      "prospect study data/ionosphere.csv --strategies expected-cost,bald,qbc:committee=2 \\\n"
      "      --runs 20 --queries 50 --pool-size 200 --checkpoint study.h5",
      {{"Options",
        {{"queries", "Q", "labels bought in each run (default 50)"},
         {"pool-size", "M", "rows in each pool (default: half of the table, up to 1000)"},
         {"hyperparameters", "HOW",
          "online (default) learns them from the labels bought; hindsight tunes them once on all "
          "labels"},
         {"start", "HOW",
          "the labels that a run starts with: both (default) for one of each class, none, or a "
          "number (with --folds, the first rows listed)"},
         {"test", "FILE", "test on this table instead of on the other rows"},
         {"test-size", "N", "test each run on at most this many rows, drawn at random"},
         {"folds", "FILE", "fixed pools: a line of row numbers for each, used in turn"},
         {"features", "D",
          "the total number of features of a synthetic table; the extra ones are noise"},
         {"target-accuracy", "A",
          "count the labels needed to reach this (default: what random ends with)"},
         {"curves", "FILE", "write each curve's mean, standard error and quartiles as CSV"},
         {"run-curves", "FILE", "write every run's curves as CSV"}}},
       runs_options(),
       strategy_options(
           {"strategies", "A,B",
            "the strategies to compare, each with any settings, as in bald,qbc:committee=2"}),
       tune_options(),
       leave_out(number_options(), {"weight-column", "draws"}),
       table_options(),
       model_options()},
      execute_study,
      Stop::kNow};
}

}  // namespace prospect
