#include "campaign/pool_subject.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "lookahead/predict.hpp"
#include "strategy/registry.hpp"

namespace prospect {
namespace {

/// The header and the row, as CSV with commas and decimal points whatever the table has.
std::string row_as_csv(const Table& table, Index row) {
  CsvWriter csv;
  for (const std::string& name : table.kept_names) csv.verbatim(name);
  csv.end_row();
  for (std::size_t i = 0; i < table.kept_names.size(); ++i) {
    std::string pointed(table.kept_cell(row, i));
    std::ranges::replace(pointed, ',', '.');
    csv.verbatim(table.delimiter == ';' && parse_number(pointed) ? pointed
                                                                 : table.kept_cell(row, i));
  }
  csv.end_row();
  return csv.take();
}

Rows rows_of(const std::vector<Observation>& observations) {
  Rows rows(observations.size());
  std::ranges::transform(observations, rows.begin(), &Observation::row);
  return rows;
}

}  // namespace

PoolSubject::PoolSubject(const Inputs& inputs, PoolOptions options, Dispatcher& dispatcher,
                         const Notes& notes)
    : inputs_(inputs),
      options_(std::move(options)),
      dispatcher_(dispatcher),
      strategy_(StrategySpec::parse(inputs.options.strategy).make()),
      learner_(inputs.pool, inputs.options, dispatcher, notes, inputs.targets),
      unanswerable_(inputs.excluded) {
  if (!options_.replay()) return;
  if (inputs.observations.empty()) {
    throw InputError(
        fmt::format("{} has no labels for --replay to reveal; give a labelled table, or use "
                    "--oracle or --interactive",
                    inputs.table.name));
  }
  unanswerable_ = united(without(consecutive(inputs.table.rows()), rows_of(inputs.observations)),
                         inputs.excluded);
}

Identity PoolSubject::identity() const {
  Identity identity = identify(inputs_.options);
  identity["options/strategy"] = StrategySpec::parse(inputs_.options.strategy).text();
  identity["options/oracle"] = options_.oracle;
  identity["options/threshold"] = options_.threshold ? fmt::format("{}", *options_.threshold) : "";
  identity["options/classes"] =
      label_key(inputs_.classes.negative) + ',' + label_key(inputs_.classes.positive);
  Rows labels;
  for (const auto& [row, positive] : inputs_.observations)
    labels.push_back(positive ? row : -1 - row);
  identity["pool/features"] = inputs_.features_fingerprint;
  identity["pool/labels"] = fingerprint(labels);
  identity["pool/excluded rows"] = fingerprint(inputs_.excluded);
  identity["pool/targets"] = inputs_.targets ? fingerprint(*inputs_.targets) : "";
  return identity;
}

void PoolSubject::start() {
  if (!options_.replay()) learner_.observe(inputs_.observations);
  picture_ = Picture::of(inputs_);
}

void PoolSubject::restore(const Document& stored, const History& history, Index /*learned*/) {
  for (const Entry& entry : history) {
    const Rows& rows = entry.query.rows;
    stored.require(rows.size() == 1 && rows[0] >= 0 && rows[0] < inputs_.pool->rows(),
                   "history/rows");
  }
  picture_ = Picture::load(stored);
  load_model(stored, *inputs_.pool, learner_);
}

void PoolSubject::store(Document& document, bool /*last*/) {
  document.set("source", inputs_.table.name);
  document.set("classes", Texts{inputs_.classes.negative, inputs_.classes.positive});
  store_model(learner_, document);
  if (picture_) picture_->store(document);
}

std::vector<Entry> PoolSubject::choose(const History& history) {
  Rows waiting;
  Rows excluded = unanswerable_;
  for (const Entry& entry : history) {
    if (entry.state == Entry::State::kWaiting) waiting.push_back(entry.query.rows[0]);
    if (entry.state == Entry::State::kFailed) excluded.push_back(entry.query.rows[0]);
  }
  const Step step = learner_.step(waiting, excluded);
  const auto batch = prospect::choose(*strategy_, step, inputs_.options.batch, dispatcher_);
  if (picture_)
    picture_->add_frame(inputs_, *strategy_, step, std::ssize(history) + 1, batch, dispatcher_);
  std::vector<Entry> entries;
  entries.reserve(batch.size());
  for (const Suggestion& pick : batch) entries.push_back({{{pick.row}}, pick.score});
  return entries;
}

Question PoolSubject::pose(const Entry& entry) {
  const Step now = learner_.step();
  const Index row = entry.query.rows[0];
  targets_ = target_rows(now).size();
  return {entry.query,
          fmt::format("row-{}", row),
          row_as_csv(inputs_.table, row),
          {fmt::format("PROSPECT_ROW={}", row)},
          now.belief.pool->p[row],
          present_cost(now),
          expected_saving(now, row, dispatcher_)};
}

std::optional<std::string> PoolSubject::understand(const Entry& /*entry*/,
                                                   const std::string& answer) const {
  const Classes& classes = inputs_.classes;
  if (std::ranges::count(options_.skip_labels, label_key(answer), label_key) > 0) return {};
  if (options_.threshold) {
    const double value = parse_number(answer).value_or(std::nan(""));
    if (!std::isnan(value)) return classes.name(value >= *options_.threshold);
    throw InputError(
        fmt::format("its answer {} is no number, as --threshold needs", quote(answer)));
  }
  if (const auto positive = classes.classify(answer))
    return options_.replay() ? answer : classes.name(*positive);
  throw InputError(
      fmt::format("its answer {} is neither {} nor {}, the --classes{}", quote(answer),
                  quote(classes.negative), quote(classes.positive),
                  parse_number(answer) ? "; --threshold turns numbers into classes" : ""));
}

void PoolSubject::learn(Entry& entry) {
  learner_.observe({{entry.query.rows[0], inputs_.classes.classify(entry.label).value()}});
  const Step after = learner_.step();
  entry.risk = present_cost(after);
  if (options_.replay()) entry.accuracy = accuracy(after);
}

void PoolSubject::rewind(const History& history, bool label) {
  if (label) learner_.retract();
  if (!picture_) return;
  std::erase_if(picture_->frames,
                [&](const Picture::Frame& frame) { return frame.step > std::ssize(history); });
}

double PoolSubject::accuracy(const Step& step) const {
  const Rows bought = united(rows_of(step.observations), {});
  double right = 0;
  double total = 0;
  for (const auto& [row, positive] : inputs_.observations) {
    if (std::ranges::binary_search(bought, row)) continue;
    right += decide(step.costs, *step.belief.pool, row) == positive ? 1 : 0;
    total += 1;
  }
  return total > 0 ? right / total : Entry::kUnknown;
}

DirectOracle replay_oracle(const Inputs& inputs) {
  const auto answer = [&inputs](const Question& question) {
    const Index row = question.query.rows[0];
    const std::string& own = inputs.table.labels[row];
    if (inputs.classes.classify(own).has_value()) return Answer{Answer::Kind::kLabel, own};
    const auto given = std::ranges::find(inputs.observations, row, &Observation::row);
    return Answer{Answer::Kind::kLabel, inputs.classes.name(given->positive)};
  };
  return {answer, true};
}

}  // namespace prospect
