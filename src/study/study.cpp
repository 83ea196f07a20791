#include "study/study.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fingerprint.hpp"
#include "base/option_values.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "model/hyperprior.hpp"
#include "prospect/error.hpp"
#include "study/simulate.hpp"
#include "study/trial.hpp"

namespace prospect {
namespace {

/// Each task of a StudyJob is one strategy's run on one trial, or that trial's top line.
struct StudyJob {
  static constexpr std::string_view kName = "simulated runs";
  static constexpr Index kTop = -1;

  struct Work {
    Index run;
    Index strategy;  ///< An index into `strategies`, or kTop.
  };

  Shared<Design> design;
  Options options;
  std::vector<std::string> strategies;
  Rows queries;
  std::vector<Work> work;

  void fields(auto& archive) {
    ModelOptions& model = options.model;
    archive(design, model.standardise, model.length_scale, model.signal_variance, model.mean,
            model.kernel, model.pca, model.relevance, model.multiclass, model.noise_variance,
            options.goal, options.positive_class, options.costs, options.seed, strategies, queries,
            work);
  }

  [[nodiscard]] std::vector<Figures> run(Index task) const {
    const auto [run, strategy] = work[task];
    const Trial trial = draw_trial(*design, options.model, options.seed, run);
    Options own = options;
    own.seed = stream_seed(options.seed, "run", run);
    if (strategy == kTop) return {top_figures(trial, own)};
    own.strategy = strategies[strategy];
    return simulate(trial, own, queries);
  }
};

Identity identify(const Design& design, const Options& options, const StudyOptions& study) {
  Identity identity = identify(options);
  identity[layout::option("strategies")] = fmt::format("{}", fmt::join(study.strategies, ","));
  identity[layout::option("cost-matrix")] = identify(design.costs, options);
  identity[layout::option("queries")] = std::to_string(study.queries);
  identity[layout::option("pool-size")] = std::to_string(design.pool_size);
  identity[layout::option("test-size")] = design.test_size ? std::to_string(*design.test_size) : "";
  identity[layout::option("start")] = design.start == 0 ? "none"
                                      : design.start    ? std::to_string(*design.start)
                                                        : "both";
  identity[layout::option("hyperparameters")] = study.hindsight ? "hindsight" : "online";
  if (study.hindsight) {
    // A mean of 0 differs from none here, because a mean that is not given is tuned.
    if (options.model.mean == 0.0) identity[layout::option("mean")] = "0";
    identity[layout::option("lengths")] =
        kLengthsNames.at(static_cast<std::size_t>(study.hindsight->lengths));
    identity[layout::option("tuning-rows")] = std::to_string(study.hindsight->most_labels);
  }
  const auto fingerprint_rows = [](const Examples& data) {
    // Class k has the code 2 k - 1, so two classes are -1 and 1, and no label is 0.
    const Vector codes = Vector::NullaryExpr(data.size(), [&](Index row) {
      return data.classes[row] < 0 ? 0 : 2 * static_cast<double>(data.classes[row]) - 1;
    });
    return data.size() > 0 ? fingerprint(data.inputs) + "; " + fingerprint(codes) : "";
  };
  identity[layout::input("rows")] = design.generator.empty()
                                        ? fingerprint_rows(design.data)
                                        : fmt::format("{} x {}", design.generator, design.features);
  if (design.data.values.size() > 0) {
    identity[layout::option("threshold")] = fmt::format("{}", design.threshold.value());
    identity[layout::input("numbers")] =
        fingerprint(design.data.values) + "; " + fingerprint(design.test.values);
  }
  if (const Index sought = options.positive_class.value_or(1); sought != 1)
    identity[layout::option("positive")] = fmt::format("class {}", sought);
  identity[layout::input("test rows")] = fingerprint_rows(design.test);
  Rows folds;
  for (const Rows& fold : design.folds) {
    // A fold's order counts only for the rows that a run starts from.
    const auto first = folds.insert(folds.end(), fold.begin(), fold.end());
    std::sort(first + design.start.value_or(0), folds.end());
    folds.push_back(-1);
  }
  identity[layout::input("folds")] = fingerprint(folds);
  return identity;
}

/// Returns the model with hyperparameters that are tuned in hindsight. The document keeps them, so
/// a resumed study does not tune again.
ModelOptions tuned_model(const Design& design, const Options& options, TuneOptions tuning,
                         Document& document, const Notes& notes) {
  if (!document.has(layout::hindsight::kLengthScale)) {
    if (options.model.pca > 0) tuning.lengths = Lengths::kShared;  // Each pool has its own axes.
    const Examples rows = hindsight_rows(design, options.model, options.seed, tuning.most_labels);
    const ModelOptions tuned =
        tune(rows, design.costs.classes(), options.model, tuning, options.seed, notes).model;
    document.set(layout::hindsight::kLengthScale, {tuned.length_scale});
    document.set(layout::hindsight::kSignalVariance, *tuned.signal_variance);
    document.set(layout::hindsight::kKernel, name_of(tuned.kernel));
    document.set(layout::hindsight::kMean, *tuned.mean);
  }
  ModelOptions model = options.model;
  model.relevance = false;
  model.length_scale = document.get(layout::hindsight::kLengthScale).values;
  model.signal_variance = document.get(layout::hindsight::kSignalVariance);
  model.kernel = one_of<Kernel>("kernel", document.get(layout::hindsight::kKernel), kKernelNames);
  model.mean = document.get(layout::hindsight::kMean);
  return model;
}

/// Returns the results of a new study, which has its steps and strategies but no runs.
StudyResults empty_results(const Design& design, const Options& options,
                           const StudyOptions& study) {
  StudyResults results;
  for (Index made = 0; made < study.queries; made += std::min(options.batch, study.queries)) {
    results.queries.push_back(made);
  }
  results.queries.push_back(study.queries);
  for (const std::string& strategy : study.strategies) results.curves.push_back({strategy, {}});
  results.top.strategy = design.generator.empty() ? "whole pool" : "Bayes rule";
  results.hindsight = study.hindsight.has_value();
  results.finds = options.goal == GoalKind::kFind;
  return results;
}

/// Returns the tasks of this part of the study that the results still lack.
std::vector<StudyJob::Work> work_left(const StudyResults& results, const Runs& runs) {
  std::vector<StudyJob::Work> work;
  for (Index run = runs.part; run < results.runs(); run += runs.parts) {
    for (Index i = 0; i < std::ssize(results.curves); ++i) {
      if (!results.curves[i].has_run(run)) work.push_back({run, i});
    }
    if (!results.top.has_run(run)) work.push_back({run, StudyJob::kTop});
  }
  return work;
}

void validate(const Design& design, const Options& options, const StudyOptions& study) {
  design.validate();
  options.costs.validate();
  if (study.hindsight && design.data.values.size() > 0)
    throw InputError(
        "--hyperparameters hindsight tunes a classifier; give --learn-from classes, or leave it "
        "out");
  options.model.validate(design.features);
  const Index smallest = design.smallest_pool();
  const Index left = smallest - design.start.value_or(design.costs.classes());
  if (study.queries > left) {
    throw InputError(
        fmt::format("--queries is {}, but a pool of {} has {} rows left to label; lower "
                    "--queries or raise --pool-size",
                    study.queries, smallest, left));
  }
  for (const std::string& strategy : study.strategies) {
    if (std::ranges::count(study.strategies, strategy) == 1) continue;
    throw InputError(fmt::format("--strategies lists {} twice; list each once", quote(strategy)));
  }
}

}  // namespace

StudyResults run_study(const Design& design, Options options, StudyOptions study,
                       Dispatcher& dispatcher, const Notes& notes) {
  if (std::ranges::count(study.strategies, "random") == 0) study.strategies.emplace_back("random");
  validate(design, options, study);
  StudyCheckpoint checkpoint(study.runs, FileKind::kStudy, identify(design, options, study),
                             dispatcher.ranks());
  Document& document = checkpoint.document();
  StudyResults results =
      checkpoint.resumed() ? StudyResults::load(document) : empty_results(design, options, study);
  results.resize(study.runs.count);
  if (document.get_or(layout::kDefaultModelVersion, kDefaultModelVersion) < kDefaultModelVersion &&
      !study.hindsight && !(options.model.signal_variance && !options.model.length_scale.empty()) &&
      !work_left(results, study.runs).empty())
    notes("this study was begun with an earlier default model; its later runs use the new default");
  document.set(layout::kSource, study.source);
  document.set(layout::kTargetAccuracy, study.target_accuracy.value_or(std::nan("")));
  if (study.hindsight) {
    notes(
        "hindsight: the hyperparameters are tuned on labels that no run has bought, a table's test "
        "rows among them");
    options.model = tuned_model(design, options, *study.hindsight, document, notes);
  }

  const std::vector<StudyJob::Work> work = work_left(results, study.runs);
  const auto record = [&](Index task, const std::vector<Figures>& steps) {
    const auto [run, strategy] = work[task];
    Curves& curves = strategy == StudyJob::kTop ? results.top : results.curves[strategy];
    for (Index step = 0; step < std::ssize(steps); ++step) {
      for (Index metric = 0; metric < kMetrics; ++metric)
        curves.metrics[metric](run, step) = steps[step][metric];
    }
  };
  checkpoint.fill(dispatcher,
                  StudyJob{share(design), options, study.strategies, results.queries, work},
                  std::ssize(work), record, [&] { results.store(document); });
  return results;
}

}  // namespace prospect
