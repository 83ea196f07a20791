#include "native/campaign_inputs.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/shared_options.hpp"
#include "run/box_experiment.hpp"
#include "run/pair_experiment.hpp"
#include "run/pool_experiment.hpp"
#include "run/stream_experiment.hpp"
#include "store/snapshot.hpp"

namespace prospect::python {
namespace {

/// A stream whose rows the caller offers. The program cannot go on with it, because its checkpoint
/// lacks the lines that the pending rows came from.
class OfferedStream : public LearnerExperiment {
 public:
  OfferedStream(Inputs& inputs, const StreamSpace& pace, const AnswerOptions& options,
                const Runtime& runtime)
      : LearnerExperiment(inputs, take_stream_learner(inputs, pace, runtime), options,
                          runtime.notes),
        pace_(pace) {}

  [[nodiscard]] FileKind kind() const override { return FileKind::kStream; }

  [[nodiscard]] Identity identity() const override {
    Identity identity = LearnerExperiment::identity();
    identity.merge(identify(pace_));
    identity[layout::option("oracle")] = "python";
    return identity;
  }

  Question pose(const Entry& entry) override { return appraise(entry.query, "", ""); }

 private:
  [[nodiscard]] bool is_sound(const Query& query) const override {
    return query.rows.size() == 1 && std::ssize(query.point) == inputs().table.width();
  }

  StreamSpace pace_;
};

/// Gives a note if the table has labels that the stored fit lacks. A numeric answer is compared by
/// its value, and not by its class.
void note_other_labels(const FitRecord& fit, const Inputs& inputs, const Notes& notes) {
  const auto answers = [](const auto& of) {
    std::set<std::pair<Index, double>> all;
    for (Index i = 0; i < std::ssize(of.labels); ++i) {
      const bool is_number = i < std::ssize(of.values) && !std::isnan(of.values[i]);
      const Label& label = of.labels[i];
      all.emplace(label.row, is_number ? of.values[i] : static_cast<double>(label.value));
    }
    return all;
  };
  auto others = answers(inputs);
  for (const auto& answer : answers(fit)) others.erase(answer);
  if (others.empty()) return;
  notes(fmt::format(
      "{} of the labels in X or y, such as that of row {}, are not in the file and are not used; "
      "give them to tell()",
      others.size(), others.begin()->first));
}

/// Replaces the inputs' labels by those that the stored run started from, which come first in its
/// fit. The table's own may have been filled in since.
void take_first_labels(const Document& stored, Inputs& inputs, const Notes& notes) {
  const History history = load_history(stored);
  const Shared<FitRecord> fit = load_fit(stored);
  const Index taught =
      std::ranges::count_if(std::span(history).first(learned(stored, history)), &Entry::teaches);
  stored.require(taught <= std::ssize(fit->labels), layout::history::kState);
  note_other_labels(*fit, inputs, notes);
  Rows order = consecutive(std::ssize(fit->labels) - taught);
  std::ranges::stable_sort(order, {}, [&](Index i) { return fit->labels[i]; });
  inputs.labels.clear();
  inputs.values.clear();
  for (const Index i : order) {
    inputs.labels.push_back(fit->labels[i]);
    inputs.values.push_back(i < std::ssize(fit->values) ? fit->values[i] : std::nan(""));
  }
}

}  // namespace

Inputs read_campaign_inputs(FileKind kind, const Context& context,
                            const std::optional<Document>& stored) {
  if (kind == FileKind::kPairRun) return read_items(context);
  const Arguments& arguments = context.arguments;
  const Notes notes = context.console.notes();
  const Options options = read_options(arguments);
  Sources sources = read_sources(arguments);
  sources.columns.labels_elsewhere = stored || !sources.columns.label_column;
  sources.fingerprinted = true;
  sources.numbers = read_number_options(arguments, options, notes);
  if (stored && kind == FileKind::kBoxRun && !sources.bounds) sources.bounds = load_bounds(*stored);
  if (stored && kind != FileKind::kBoxRun && sources.bounds)
    throw InputError("this run was not made in a box; leave out --bounds");

  Inputs inputs = load_inputs(sources, options, notes);
  const bool gives_costs = sources.cost_matrix || arguments.number("cost-fp").value_or(1) != 1 ||
                           arguments.number("cost-fn").value_or(1) != 1;
  if (stored && !gives_costs && inputs.classes.size() == load_costs(*stored).classes())
    inputs.costs = load_costs(*stored);
  if (stored && kind == FileKind::kRun) {
    check_identity(*stored, arguments.required("checkpoint"),
                   {{layout::input("features"), inputs.features_fingerprint}});
    take_first_labels(*stored, inputs, notes);
  }
  return inputs;
}

Index campaign_budget(const Arguments& arguments) {
  return arguments.count("budget", 0).value_or(std::numeric_limits<Index>::max());
}

std::unique_ptr<LearnerExperiment> make_experiment(FileKind kind, const Arguments& arguments,
                                                   Inputs& inputs, const Runtime& runtime) {
  const AnswerOptions answers{
      .oracle = OracleKind::kCommand,
      .threshold = arguments.number("threshold"),
      .skip_labels = arguments.all("skip-label"),
      .new_classes = arguments.flag("new-classes"),
      .confidence = read_confidence(arguments),
      .audit_share = std::clamp(arguments.number("audit-share").value_or(0), 0.0, 1.0)};
  if (kind == FileKind::kBoxRun) return std::make_unique<BoxExperiment>(inputs, answers, runtime);
  if (kind == FileKind::kPairRun)
    return std::make_unique<PairExperiment>(inputs, std::vector<Answer>(), Vector(), answers,
                                            runtime);
  if (kind != FileKind::kStream) return std::make_unique<PoolExperiment>(inputs, answers, runtime);
  const Index budget = campaign_budget(arguments);
  if (arguments.text("length") && !arguments.text("budget"))
    throw InputError("--length needs a --budget, which is how many of those rows to accept");
  return std::make_unique<OfferedStream>(inputs, read_pace(arguments, budget), answers, runtime);
}

}  // namespace prospect::python
