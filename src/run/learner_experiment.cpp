#include "run/learner_experiment.hpp"

#include <fmt/format.h>

#include "base/fingerprint.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "model/reliance.hpp"
#include "store/matrices.hpp"
#include "store/snapshot.hpp"
#include "strategy/registry.hpp"

namespace prospect {

Index admit(const std::string& label, Classes& classes, Learner& learner) {
  if (const auto known = classes.classify(label)) return *known;
  const Index added = learner.add_class();
  classes.names.push_back(label);
  return added;
}

void require_only_numbers(const std::vector<double>& values, const History& history,
                          bool same_side) {
  const auto has_none = [](const Entry& entry) {
    return entry.state == Entry::State::kLabelled && entry.crashed == 0 && std::isnan(entry.value);
  };
  const Index crashes = same_side ? std::ranges::count(history, 1, &Entry::crashed) : 0;
  if (std::ranges::none_of(history, has_none) &&
      std::ranges::count_if(values, [](double value) { return std::isnan(value); }) <= crashes)
    return;
  throw InputError(
      "some of the run's labels are only a class, which holds for the checkpoint's own --threshold "
      "and --positive; go back to those, or start another run from the rows that have numbers");
}

Answer answer_of(const Entry& entry, Index label) {
  return {entry.query, label,
          std::isfinite(entry.value) ? std::optional(entry.value) : std::nullopt};
}

LearnerExperiment::LearnerExperiment(const Inputs& inputs, Learner learner, AnswerOptions options,
                                     Notes notes, std::vector<Answer> known)
    : inputs_(inputs),
      learner_(std::move(learner)),
      options_(std::move(options)),
      notes_(std::move(notes)),
      known_(std::move(known)),
      classes_(inputs.classes) {
  if (options_.threshold) numbers_ = {options_.threshold};
  if (inputs.numbers) numbers_ = inputs.numbers->numbers;
  if (options_.threshold && classes_.size() > 2)
    throw InputError("--threshold gives two classes, but there are more; leave it out");
  if (options_.new_classes && classes_.presumed)
    throw InputError("--new-classes needs two classes to start from; name them in --classes");
  if (options_.new_classes &&
      (numbers_ || inputs.costs.values != CostMatrix::zero_one(classes_.size()).values))
    throw InputError("--new-classes needs equal costs and no --threshold; name all in --classes");
}

Identity LearnerExperiment::identity() const {
  Identity identity = identify(inputs_.options);
  identity[layout::option("strategy")] = StrategySpec::parse(inputs_.options.strategy).text();
  identity[layout::option("oracle")] = name_of(options_.oracle);
  identity[layout::option("threshold")] =
      options_.threshold ? fmt::format("{}", *options_.threshold) : "";
  identity[layout::option("cost-matrix")] = identify(inputs_.costs, inputs_.options);
  // Only the first two classes count, because answers may add more. restore() checks the others.
  identity[layout::option("classes")] =
      classes_.key(classes_.names[0]) + ',' + classes_.key(classes_.names[1]);
  identity[layout::option("match-case")] = inputs_.match_case ? "true" : "";
  Rows labels;
  std::vector<double> values;
  for (const auto& [row, value] : inputs_.labels) {
    // A number counts in place of its class, which may change with the threshold.
    const bool measured = inputs_.learns_values() && !std::isnan(inputs_.values[labels.size()]);
    if (measured) values.push_back(inputs_.values[labels.size()]);
    labels.push_back(value == 0 || measured ? -1 - row : row + (value - 1) * inputs_.table.rows());
  }
  identity[layout::option("positive")] =
      numbers_ && numbers_->positive == Numbers::Side::kBelow ? "below" : "";
  if (const Index sought = inputs_.options.positive_class.value_or(1);
      inputs_.finds() && inputs_.classes.size() > 2)
    identity[layout::option("positive")] = classes_.key(classes_.names[sought]);
  const auto unless_default = [](double usual, double value) {
    return value == usual ? "" : fmt::format("{}", value);
  };
  identity[layout::option("confidence")] =
      unless_default(AnswerOptions::kUsualConfidence, options_.confidence);
  identity[layout::option("audit-share")] = unless_default(0, options_.audit_share);
  identity[layout::option("learn-from")] = inputs_.learns_values() ? "values" : "";
  identity[layout::option("draws")] =
      inputs_.learns_values() && inputs_.box_is_drawn ? std::to_string(inputs_.numbers->draws) : "";
  identity[layout::input("numbers")] = fingerprint_of(values);
  identity[layout::input("weights")] = fingerprint_of(inputs_.weights);
  identity[layout::input("features")] = inputs_.features_fingerprint;
  identity[layout::input("labels")] = fingerprint(labels);
  identity[layout::input("excluded rows")] = fingerprint(inputs_.excluded);
  identity[layout::input("targets")] = inputs_.targets_fingerprint;
  return identity;
}

void LearnerExperiment::restore(const Document& stored, const History& history, Index learned) {
  for (const Entry& entry : history) stored.require(is_sound(entry.query), layout::history::kRows);
  const auto& earlier = stored.get(layout::kClasses);
  classes_.match_case = classes_.match_case || !case_variants(earlier).empty();
  const auto key = key_function(classes_.matches_case());
  const auto [theirs, ours] = std::ranges::mismatch(earlier, classes_.names, {}, key, key);
  const bool reordered = theirs != earlier.end() && ours != classes_.names.end();
  if (reordered && count(history, Entry::State::kLabelled) > 0) {
    throw InputError(
        fmt::format("the checkpoint's classes are {}; in --classes keep that order, and add any "
                    "others at the end",
                    quote_all(earlier)));
  }
  for (const std::string& name : reordered ? Texts() : earlier) admit(name, classes_, learner_);

  Snapshot snapshot{.answers = learner_.answers(), .fit = load_fit(stored)};
  std::ranges::copy(known_, std::back_inserter(snapshot.answers));
  for (const Entry& entry : std::span(history).first(learned)) {
    if (entry.state != Entry::State::kLabelled) continue;
    const std::optional<Index> value = class_of(entry);
    stored.require(value.has_value(), layout::history::kLabel);
    if (entry.teaches()) snapshot.answers.push_back(answer_of(entry, *value));
  }
  learner_.restore(std::move(snapshot));
  if (stored.get(layout::kDefaultModelVersion) < kDefaultModelVersion &&
      learner_.model().fitted().learned) {
    notes_(
        "this run was begun with an earlier default model; its labels are all kept, and later "
        "picks come from the new default");
  }
}

std::optional<Index> LearnerExperiment::class_of(const Entry& entry) const {
  if (numbers_ && !std::isnan(entry.value)) return numbers_->class_of(entry.value);
  return classes_.classify(entry.label);
}

// Under another threshold the numbers have other classes, and the old figures could stop the run.
void LearnerExperiment::revise(const Document& stored, History& history) {
  const Identity now = identity();
  const auto same = [&](const char* name) {
    return stored.get_or(layout::option(name), "") == now.at(layout::option(name));
  };
  if (!inputs_.learns_values() || (same("threshold") && same("positive"))) return;
  require_only_numbers(load_fit(stored)->values, history, same("positive"));
  Entry* last = nullptr;
  for (Entry& entry : history) {
    if (entry.state != Entry::State::kLabelled) continue;
    if (entry.crashed == 0) entry.label = classes_.names[numbers_.value().class_of(entry.value)];
    for (const auto figure :
         {&Entry::risk, &Entry::accuracy, &Entry::saving, &Entry::share, &Entry::share_low,
          &Entry::share_high, &Entry::sample_error, &Entry::found, &Entry::recall, &Entry::cost,
          &Entry::cost_low, &Entry::cost_high})
      entry.*figure = Entry::kUnknown;
    last = &entry;
  }
  if (last == nullptr) return;
  set_figures(*last);
  notes_(
      "the threshold has changed, so the answers are classed anew, and the earlier figures are "
      "dropped");
}

void LearnerExperiment::set_figures(Entry& entry) const {
  entry.risk = learner_.risk();
  if (inputs_.finds()) {
    entry.found = static_cast<double>(
        std::ranges::count(std::span(learner_.answers()).subspan(initial_answers_),
                           inputs_.options.positive_class.value_or(1), &Answer::label));
    if (!inputs_.bounds) entry.recall = learner_.recall(options_.confidence).established;
  }
  if (!inputs_.learns_values() || !inputs_.has_classes()) return;
  const Share share = learner_.share();
  entry.share = share.value;
  entry.share_low = share.low;
  entry.share_high = share.high;
  entry.sample_error = share.sample_error;
}

void LearnerExperiment::store(Document& document, bool last) {
  document.set(layout::kSource, inputs_.table.name);
  document.set(layout::kClasses, classes_.names);
  document.set(layout::kCosts, to_array(learner_.model().fitted().costs.values));
  store_fit(*learner_.snapshot().fit, document);
  if (const Model model = learner_.model(); last && model.fitted().learned)
    document.set(layout::kReliance,
                 describe_reliance(model.fitted(), inputs_.table.feature_names()));
}

void LearnerExperiment::share_open_queries(const History& history) {
  std::vector<Query> pending;
  std::vector<Query> skipped;
  std::vector<Query> crashed;
  for (const Entry& entry : history) {
    if (entry.audit != 0) continue;
    if (entry.state == Entry::State::kWaiting) pending.push_back(entry.query);
    if (entry.state != Entry::State::kFailed) continue;
    skipped.push_back(entry.query);
    if (entry.failed_calls > 0) crashed.push_back(entry.query);
  }
  learner_.set_pending(std::move(pending));
  learner_.set_skipped(std::move(skipped));
  learner_.set_crashed(std::move(crashed));
}

std::vector<Entry> LearnerExperiment::choose(const History& history) {
  return ask(history, inputs_.options.batch);
}

std::vector<Entry> LearnerExperiment::ask(const History& history, Index count) {
  share_open_queries(history);
  std::vector<Entry> entries;
  for (const Pick& pick : learner_.ask(count)) entries.push_back({pick.query, pick.score});
  return entries;
}

Question LearnerExperiment::appraise(const Query& query, std::string name, std::string input,
                                     std::vector<std::string> variables) {
  const auto [p, decision, saving] = learner_.appraise(query);
  const Index shown =
      p.size() == 2 || inputs_.finds() ? inputs_.options.positive_class.value_or(1) : decision;
  const bool reviewed = inputs_.finds() && options_.oracle == OracleKind::kInteractive;
  return {.query = query,
          .name = std::move(name),
          .input = std::move(input),
          .variables = std::move(variables),
          .shown_class = classes_.names[shown],
          .p = p[shown],
          .risk = learner_.risk(),
          .saving = saving,
          .recall = reviewed ? std::optional(learner_.recall(options_.confidence)) : std::nullopt};
}

std::optional<std::string> LearnerExperiment::understand(const Entry& /*entry*/,
                                                         const std::string& answer) const {
  const auto key = key_function(classes_.matches_case());
  if (std::ranges::count(options_.skip_labels, key(answer), key) > 0) return {};
  if (numbers_) {
    const std::optional<double> value = parse_answer(answer);
    if (value && (numbers_->threshold || std::isfinite(*value)))
      return classes_.names[numbers_->class_of(*value)];
    if (const auto named = classes_.classify(answer);
        named && inputs_.numbers && numbers_->threshold)
      return classes_.names[*named];
    throw InputError(fmt::format("its answer {} is no number, as {} needs", quote(answer),
                                 numbers_->threshold ? "--threshold" : "--goal regress"));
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

double LearnerExperiment::value_of(const std::string& answer) const {
  return inputs_.learns_values() ? parse_answer(answer).value_or(Entry::kUnknown) : Entry::kUnknown;
}

void LearnerExperiment::learn(Entry& entry) {
  if (!classes_.classify(entry.label))
    notes_(
        fmt::format("{} is a new class, after {}", quote(entry.label), quote_all(classes_.names)));
  const Index label = admit(entry.label, classes_, learner_);
  if (entry.teaches()) learner_.tell(std::array{answer_of(entry, label)});
  set_figures(entry);
}

void LearnerExperiment::learn_together(std::span<const Entry> entries) {
  Learner learner = learner_;
  Classes classes = classes_;
  std::vector<Answer> answers;
  for (const Entry& entry : entries) {
    const Index label = admit(entry.label, classes, learner);
    if (entry.teaches()) answers.push_back(answer_of(entry, label));
  }
  learner.tell(answers);
  learner_ = std::move(learner);
  classes_ = std::move(classes);
}

void LearnerExperiment::rewind(const History& /*history*/, bool label) {
  if (label) learner_.undo();
}

}  // namespace prospect
