#include "cli/shared_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/option_values.hpp"
#include "base/text.hpp"
#include "goal/recall.hpp"
#include "prospect/error.hpp"
#include "run/learner_experiment.hpp"
#include "strategy/registry.hpp"

namespace prospect {

namespace {

/// Returns --strategy or its default. Only bald reads --about, so that option makes bald the
/// default.
std::string chosen_strategy(const Arguments& arguments) {
  return arguments.text("strategy").value_or(arguments.text("about") ? "bald" : Options().strategy);
}

/// Returns --goal or its default. Only a search has a recall, so --target-recall implies `find`.
GoalKind read_goal(const Arguments& arguments) {
  const char* usual = arguments.text("target-recall") ? "find" : "classify";
  return one_of<GoalKind>("goal", arguments.text("goal").value_or(usual), kGoalNames);
}

}  // namespace

OptionGroup table_options() {
  return {
      "The table",
      {{"label-column", "NAME",
        "the column of labels (default label); an empty cell is unlabelled"},
       {"id-column", "NAME", "a column that names the rows; it is shown in the output"},
       {"ignore", "A,B", "columns to leave out of the features", true},
       {"use", "A,B", "columns to use as features even if they look like identifiers", true},
       {"categorical", "A,B", "columns to treat as categories even if they hold numbers", true},
       {"missing", "HOW",
        "impute (default) fills a missing value with its column's mean; refuse makes it an error"},
       {"no-header", "", "the first line is data; the columns are named x1, x2 and so on"},
       {"match-case", "", "keep apart categories and labels that differ only in letter case"},
       encoding_option(),
       {"unlabelled", "TEXT", "a cell that means no label yet, such as -1; repeatable", true},
       {"classes", "A,B,...", "the names of the classes; with two, give the negative one first"},
       {"labels", "FILE", "more labels, joined on the id or else on `row`; repeatable", true},
       {"skip-label", "TEXT",
        "an answer that is not a class, such as inconclusive; its row is not asked for again; "
        "repeatable",
        true}}};
}

OptionGroup choice_options() {
  return {"The rows",
          {{"exclude", "FILE", "rows that cannot be labelled; repeatable", true},
           {"targets", "FILE", "lower the cost on this table's rows instead of the pool's"},
           {"show", "A,B", "also print these columns of each row; `all` prints every one", true}}};
}

Option encoding_option() {
  return {"encoding", "NAME",
          "the encoding of text files, as iconv names it: latin1, shift_jis, ..."};
}

Reading read_encoding(const Arguments& arguments) {
  return {.encoding = arguments.text("encoding").value_or(""), .held = arguments.held()};
}

Reading read_checkpoint_reading(const Arguments& arguments) {
  Reading reading = read_encoding(arguments);
  if (const auto path = arguments.text("checkpoint")) reading.rules = reading_rules_for(*path);
  return reading;
}

TableOptions read_columns(const Arguments& arguments) {
  TableOptions columns{
      .label_column = arguments.text("label-column"),
      .id_column = arguments.text("id-column"),
      .ignore = arguments.list("ignore"),
      .keep = arguments.list("show"),
      .labels_elsewhere =
          arguments.text("labels") || arguments.flag("interactive") || arguments.text("oracle"),
      .categorical = arguments.list("categorical"),
      .use = arguments.list("use"),
      .no_header = arguments.flag("no-header"),
      .impute = one_of<bool>("missing", arguments.text("missing").value_or("impute"),
                             {{"impute", true}, {"refuse", false}}),
      .reading = read_checkpoint_reading(arguments),
      .unlabelled = arguments.all("unlabelled"),
      .match_case = arguments.flag("match-case"),
      .keep_others = arguments.text("labels") || arguments.text("pending") ||
                     arguments.text("exclude") || arguments.text("audit")};
  columns.keep_all = std::erase(columns.keep, "all") > 0;
  return columns;
}

Sources read_sources(const Arguments& arguments) {
  const auto bounds = arguments.text("bounds");
  Sources sources{.pool = bounds && arguments.operands().empty() ? "" : arguments.operand("table"),
                  .columns = read_columns(arguments),
                  .label_files = arguments.all("labels"),
                  .skip_labels = arguments.all("skip-label"),
                  .pending = arguments.all("pending"),
                  .exclude = arguments.all("exclude"),
                  .targets = arguments.text("targets"),
                  .cost_matrix = arguments.text("cost-matrix")};
  if (bounds) {
    sources.bounds = read_bounds(*bounds, sources.columns.reading);
    sources.pending.clear();  // With --bounds, those files list points, not rows.
  }
  if (!arguments.text("threshold") && read_goal(arguments) == GoalKind::kFind)
    sources.positive = arguments.text("positive");
  if (arguments.text("classes")) sources.classes = Classes::named(arguments.list("classes"));
  return sources;
}

OptionGroup anywhere_options() {
  return {"Any point",
          {{"anywhere", "", "ask for any point within the bounds; POOL may then be left out"},
           bounds_option()}};
}

Option bounds_option() {
  return {"bounds", "FILE",
          "a table with a line for each parameter: name, lo, hi, scale (linear, log or integer); "
          "or name, "
          "distribution, mean, sd"};
}

bool read_anywhere(const Arguments& arguments) {
  const bool anywhere = arguments.flag("anywhere");
  if (anywhere != arguments.text("bounds").has_value())
    throw InputError("--anywhere and --bounds FILE go together; give both, or neither");
  for (const char* option : {"all", "exclude", "show", "replay", "interactive", "write-table"}) {
    if (anywhere && arguments.text(option))
      throw InputError(
          fmt::format("--{} is for the rows of a pool; leave it out with --anywhere", option));
  }
  return anywhere;
}

OptionGroup leave_out(OptionGroup group, std::initializer_list<std::string_view> names) {
  std::erase_if(group.options,
                [&](const Option& one) { return std::ranges::count(names, one.name) > 0; });
  return group;
}

OptionGroup model_options() {
  return {
      "The model",
      {{"scale", "HOW", "standard (default): each feature to mean 0 and variance 1; or none"},
       {"pca", "K", "replace the scaled features by their first K principal components"},
       {"kernel", "NAME", "auto (default), se, matern32, matern52, laplace, or tanimoto for bits"},
       {"length-scale", "L[,L...]", "one length for all features, or one each, in scaled units"},
       {"signal-variance", "V", "the prior variance of the latent function"},
       {"mean", "M", "the prior mean of the latent function (default 0)"},
       {"relevance", "", "learn which features matter at all"},
       {"multiclass", "MODEL",
        "for three or more classes: shared (the default, unless hyperparameters are given) or "
        "one-vs-rest"},
       {"cost-fp", "C", "the cost of a false positive (default 1)"},
       {"cost-fn", "C", "the cost of a false negative (default 1)"},
       {"cost-matrix", "FILE",
        "a table of costs, with a line for each true class and a column for each decision"}}};
}

OptionGroup tune_options() {
  return {
      "Tuning by the evidence",
      {{"lengths", "HOW",
        "the length scales: shared, per-feature, or auto (default), which is per-feature up to 50 "
        "features"},
       {"tuning-rows", "N", "tune on at most this many labels (default 500); the cost is cubic"}}};
}

TuneOptions read_tune_options(const Arguments& arguments) {
  TuneOptions options;
  options.lengths =
      one_of<Lengths>("lengths", arguments.text("lengths").value_or("auto"), kLengthsNames);
  options.most_labels = arguments.count("tuning-rows", 2, 20'000).value_or(options.most_labels);
  return options;
}

OptionGroup parameter_options(OptionGroup group, const Catalogue& catalogue) {
  for (const Catalogue::Item& item : catalogue.items) {
    for (const auto& [name, default_value, help] : item.parameters) {
      const std::string usual =
          default_value.empty() ? "" : fmt::format(" ({}: {})", item.name, default_value);
      const auto known = std::ranges::find(group.options, name, &Option::name);
      if (known == group.options.end()) {
        group.options.push_back({name, "VALUE", help + usual});
      } else {
        known->help += usual;
      }
    }
  }
  return group;
}

Settings read_settings(const Arguments& arguments, const Catalogue& catalogue) {
  Settings settings;
  for (const Catalogue::Item& item : catalogue.items) {
    for (const Parameter& parameter : item.parameters) {
      if (const auto value = arguments.text(parameter.name)) settings[parameter.name] = *value;
    }
  }
  return settings;
}

std::string describe(const std::string& title, const Catalogue& catalogue) {
  std::string text = title + ":\n";
  for (const Catalogue::Item& item : catalogue.items)
    text += fmt::format("  {:<17}{}\n", item.name, item.help);
  return text;
}

OptionGroup strategy_options(Option chooser) {
  return parameter_options(
      {kStrategyTitle, {std::move(chooser), {"batch", "K", "rows chosen at a time (default 1)"}}},
      StrategySpec::catalogue());
}

Settings read_strategy_settings(const Arguments& arguments) {
  return read_settings(arguments, StrategySpec::catalogue());
}

void note_unused(const Context& context, std::initializer_list<const char*> options,
                 std::string_view when) {
  for (const char* option : options) {
    if (context.arguments.text(option))
      context.console.note(fmt::format("--{} has no effect {}", option, when));
  }
}

void note_unused_settings(const Context& context, bool several) {
  const Arguments& arguments = context.arguments;
  Settings unused = read_strategy_settings(arguments);
  const std::string chosen = several ? arguments.text("strategies").value_or(Options().strategy)
                                     : chosen_strategy(arguments);
  for (const std::string& text : several ? split(chosen, ',') : std::vector{chosen}) {
    for (const auto& setting : StrategySpec::parse(text).settings) unused.erase(setting.first);
  }
  for (const auto& setting : unused)
    note_unused(context, {setting.first.c_str()}, "with the strategy " + quote(chosen));
}

std::string describe_strategies() { return describe("Strategies", StrategySpec::catalogue()); }

Option confidence_option() {
  return {"confidence", "C",
          "the confidence level of intervals and of bounds on a recall or a cost (default 0.95)"};
}

double read_confidence(const Arguments& arguments) {
  const double confidence =
      arguments.number("confidence").value_or(AnswerOptions::kUsualConfidence);
  require_confidence(confidence);
  return confidence;
}

std::uint64_t read_seed(const Arguments& arguments) {
  return arguments.count("seed", 0).value_or(0);
}

Options read_options(const Arguments& arguments) {
  Options options;
  ModelOptions& model = options.model;
  model.standardise = one_of<bool>("scale", arguments.text("scale").value_or("standard"),
                                   {{"standard", true}, {"none", false}});
  for (const std::string& length : split(arguments.text("length-scale").value_or(""), ',')) {
    model.length_scale.push_back(positive_number("length-scale", length));
  }
  model.signal_variance = arguments.number("signal-variance");
  model.kernel = one_of<Kernel>("kernel", arguments.text("kernel").value_or("auto"), kKernelNames);
  model.pca = arguments.count("pca", 1).value_or(0);
  model.mean = arguments.number("mean");
  model.relevance = arguments.flag("relevance");
  model.noise_variance = arguments.number("noise-variance");
  options.goal = read_goal(arguments);
  model.multiclass = one_of<Multiclass>("multiclass", arguments.text("multiclass").value_or("auto"),
                                        kMulticlassNames);
  options.costs = {positive_number("cost-fp", arguments.text("cost-fp").value_or("1")),
                   positive_number("cost-fn", arguments.text("cost-fn").value_or("1"))};

  const StrategySpec strategy =
      StrategySpec::parse(chosen_strategy(arguments), read_strategy_settings(arguments));
  static_cast<void>(strategy.make());  // A bad setting is refused before a large table is read.
  options.strategy = strategy.text();
  options.batch = arguments.count("batch", 1).value_or(1);
  options.seed = read_seed(arguments);
  return options;
}

Inputs read_inputs(const Context& context) {
  const Options options = read_options(context.arguments);
  Sources sources = read_sources(context.arguments);
  sources.numbers = read_number_options(context.arguments, options, context.console.notes());
  return load_inputs(sources, options, context.console.notes());
}

Inputs read_items(const Context& context) {
  const Arguments& arguments = context.arguments;
  Options options = read_options(arguments);
  Sources sources = read_sources(arguments);
  TableOptions& columns = sources.columns;
  columns.labels_elsewhere = columns.features_optional = true;
  columns.keep_all = arguments.text("oracle").has_value();
  if (const auto utility = arguments.text("utility-column")) {
    columns.ignore.push_back(*utility);
    columns.keep.push_back(*utility);
    columns.keep_option = "--utility-column";
  }
  sources.with_labels = false;
  sources.fingerprinted = true;
  sources.pending.clear();  // Those files list pairs, not rows.
  sources.classes = Classes{{"b", "a"}};
  Table table = read_table(sources.pool, columns, context.console.notes());
  if (table.columns.empty()) {
    context.console.note(
        "the items have no features, so each is known only by its own comparisons");
    note_unused(context, {"scale", "pca", "kernel", "length-scale", "relevance"},
                "on items with no features");
    // The items are placed 20 length scales apart on a line, so their utilities are independent.
    table.features = Vector::LinSpaced(table.rows(), 1, static_cast<double>(table.rows()));
    options.model = {false, {0.05}, options.model.signal_variance.value_or(2), {}};
  }
  return load_inputs(std::move(table), sources, options, context.console.notes());
}

StreamSpace read_pace(const Arguments& arguments, Index budget) {
  StreamSpace pace{
      .sample = {}, .length = arguments.count("length", 1).value_or(0), .budget = budget};
  if (const auto rate = arguments.text("rate")) {
    pace.rate = positive_number("rate", *rate);
    if (pace.length > 0 || pace.rate > 1)
      throw InputError("--rate is a share of the rows, up to 1, and stands instead of --length");
  }
  return pace;
}

}  // namespace prospect
