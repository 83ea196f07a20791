#include "run/learner_experiment.hpp"

#include <fmt/format.h>

#include "base/fingerprint.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "store/matrices.hpp"
#include "store/snapshot.hpp"
#include "strategy/registry.hpp"

namespace prospect {

Index admit(const std::string& label, Classes& classes, Learner& learner) {
  if (const auto known = classes.classify(label)) return *known;
  classes.names.push_back(label);
  learner.set_costs(CostMatrix::zero_one(classes.size()));
  return classes.size() - 1;
}

Index add_point(const Query& query, const Scaling& scaling, Learner& learner) {
  const Eigen::Map<const Matrix> point(query.point.data(), 1, std::ssize(query.point));
  return learner.add_rows(scaling.apply(point))[0];
}

Matrix points_of(const History& history, Index width, bool with_failed) {
  std::vector<double> values;
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kWaiting ||
        (with_failed && entry.state == Entry::State::kFailed))
      std::ranges::copy(entry.query.point, std::back_inserter(values));
  }
  return Eigen::Map<const Matrix>(values.data(), std::ssize(values) / width, width);
}

LearnerExperiment::LearnerExperiment(const Inputs& inputs, Learner learner, AnswerOptions options,
                                     Dispatcher& dispatcher, Notes notes)
    : inputs_(inputs),
      learner_(std::move(learner)),
      options_(std::move(options)),
      dispatcher_(dispatcher),
      notes_(std::move(notes)),
      classes_(inputs.classes),
      strategy_(StrategySpec::parse(inputs.options.strategy).make()),
      makes_rows_(learner_.pool().rows() == 0) {
  if (options_.threshold && classes_.size() > 2)
    throw InputError("--threshold gives two classes, but there are more; leave it out");
  if (options_.new_classes && classes_.presumed)
    throw InputError("--new-classes needs two classes to start from; name them in --classes");
  if (options_.new_classes &&
      (options_.threshold || inputs.costs.values != CostMatrix::zero_one(classes_.size()).values))
    throw InputError("--new-classes needs equal costs and no --threshold; name all in --classes");
}

Identity LearnerExperiment::identity() const {
  Identity identity = identify(inputs_.options);
  identity["options/strategy"] = StrategySpec::parse(inputs_.options.strategy).text();
  identity["options/oracle"] = options_.oracle;
  identity["options/threshold"] = options_.threshold ? fmt::format("{}", *options_.threshold) : "";
  identity["options/cost-matrix"] = identify(inputs_.costs, inputs_.options);
  // More may follow in mid-run: see restore().
  identity["options/classes"] =
      classes_.key(classes_.names[0]) + ',' + classes_.key(classes_.names[1]);
  identity["options/match-case"] = inputs_.match_case ? "true" : "";
  Rows labels;
  for (const auto& [row, value] : inputs_.labels)
    labels.push_back(value == 0 ? -1 - row : row + (value - 1) * inputs_.table.rows());
  identity["pool/features"] = inputs_.features_fingerprint;
  identity["pool/labels"] = fingerprint(labels);
  identity["pool/excluded rows"] = fingerprint(inputs_.excluded);
  identity["pool/targets"] = inputs_.targets ? fingerprint(*inputs_.targets) : "";
  return identity;
}

void LearnerExperiment::start() {
  if (makes_rows_) return learner_.observe_new(inputs_.examples());
  if (!options_.replay()) learner_.observe(inputs_.labels);
}

void LearnerExperiment::restore(const Document& stored, const History& history, Index /*learned*/) {
  for (const Entry& entry : history) stored.require(is_sound(entry.query), "history/rows");
  const auto& earlier = stored.get<Texts>("classes");
  classes_.match_case = classes_.match_case || !case_variants(earlier).empty();
  const auto key = key_function(classes_.matches_case());
  const auto [theirs, ours] = std::ranges::mismatch(earlier, classes_.names, {}, key, key);
  if (theirs != earlier.end() && ours != classes_.names.end()) {
    if (count(history, Entry::State::kLabelled) == 0) return start();
    throw InputError(
        fmt::format("the checkpoint's classes are {}; in --classes keep that order, and add any "
                    "others at the end",
                    quote_all(earlier)));
  }
  for (const std::string& name : earlier) admit(name, classes_, learner_);
  load_model(stored, learner_);
}

void LearnerExperiment::store(Document& document, bool /*last*/) {
  document.set("source", inputs_.table.name);
  record_reading_rules(inputs_.table.reading.rules, document);
  document.set("classes", classes_.names);
  document.set("costs", to_array(learner_.costs().values));
  store_model(learner_, makes_rows_, document);
}

Index LearnerExperiment::place(const Query& query, Learner& learner) const {
  return add_point(query, inputs_.scaling, learner);
}

bool LearnerExperiment::is_sound(const Query& query) const {
  return std::ssize(query.point) == inputs_.scaling.offset.size();
}

Question LearnerExperiment::appraise(const Query& query, std::string name, std::string input,
                                     std::vector<std::string> variables) {
  learner_.step();  // Its marginals then serve every copy.
  Learner wider = learner_;
  const Index row = place(query, wider);
  const Step now = wider.step();
  targets_ = target_rows(now).size();
  const Vector p = class_probabilities(now.classifiers, row);
  return {.query = query,
          .name = std::move(name),
          .input = std::move(input),
          .variables = std::move(variables),
          .shown_class = classes_.names[p.size() == 2 ? 1 : now.costs.decide(p)],
          .p = shown_probability(now, row),
          .risk = present_cost(now),
          .saving = expected_saving(now, row, dispatcher_)};
}

std::optional<std::string> LearnerExperiment::understand(const Entry& /*entry*/,
                                                         const std::string& answer) const {
  const auto key = key_function(classes_.matches_case());
  if (std::ranges::count(options_.skip_labels, key(answer), key) > 0) return {};
  if (options_.threshold) {
    const double value = parse_number(answer).value_or(std::nan(""));
    if (!std::isnan(value)) return classes_.names[value >= *options_.threshold ? 1 : 0];
    throw InputError(
        fmt::format("its answer {} is no number, as --threshold needs", quote(answer)));
  }
  if (const auto value = classes_.classify(answer))
    return options_.replay() ? answer : classes_.names[*value];
  if (options_.new_classes && !is_missing(answer)) {
    kClassLimit.check(classes_.size() + 1, "with its answer the run");
    return answer;
  }
  throw InputError(
      fmt::format("its answer {} is {}, the --classes; {}", quote(answer), classes_.none_of_them(),
                  parse_number(answer) && classes_.size() == 2
                      ? "--threshold turns numbers into classes"
                      : "if it is another, add it at their end or give --new-classes"));
}

void LearnerExperiment::learn(Entry& entry) {
  if (!classes_.classify(entry.label))
    notes_(
        fmt::format("{} is a new class, after {}", quote(entry.label), quote_all(classes_.names)));
  const Index value = admit(entry.label, classes_, learner_);
  learner_.observe({{place(entry.query, learner_), value}});
  entry.risk = present_cost(learner_.step());
}

void LearnerExperiment::rewind(const History& /*history*/, bool label) {
  if (label) learner_.retract();
}

}  // namespace prospect
