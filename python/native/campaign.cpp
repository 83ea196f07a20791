#include "native/campaign.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/random.hpp"
#include "base/text.hpp"
#include "cli/model_source.hpp"
#include "cli/shared_options.hpp"
#include "goal/audit.hpp"
#include "model/hyperprior.hpp"
#include "model/repeats.hpp"
#include "native/campaign_inputs.hpp"
#include "store/write_lock.hpp"

namespace prospect::python {
namespace {

using State = Entry::State;

/// Throws InputError unless each answer in the file is in the history, or was taken back from it.
void require_no_other_answers(const std::string& path, const History& history,
                              const History& undone) {
  if (peek_file(path, 1).empty()) return;
  const Document stored = read_checkpoint(path);
  if (!stored.has(layout::history::kState)) return;
  std::map<std::tuple<Rows, std::vector<double>, std::string>, Index> surplus;
  const auto count = [&](const History& entries, Index sign) {
    for (const Entry& entry : entries) {
      if (entry.state == State::kLabelled)
        surplus[{entry.query.rows, entry.query.point, entry.detail}] += sign;
    }
  };
  count(load_history(stored), 1);
  count(history, -1);
  count(undone, -1);
  if (std::ranges::none_of(surplus, [](const auto& one) { return one.second > 0; })) return;
  throw InputError(
      fmt::format("{} holds answers that this learner lacks; load that file, delete it, or save "
                  "under another name",
                  printable(path)));
}

/// Adds an entry after the settled ones, and so before those that wait.
void insert_after_settled(Entry entry, History& history) {
  history.insert(history.begin() + settled(history), std::move(entry));
}

}  // namespace

Campaign::Campaign(FileKind kind, const Context& context, const Rows& excluded,
                   const Runtime& runtime)
    : kind_(kind), arguments_(context.arguments), default_model_version_(kDefaultModelVersion) {
  const std::optional<std::string> path = arguments_.text("checkpoint");
  std::optional<Document> stored;
  if (path) stored = read_checkpoint(*path);
  inputs_ = read_campaign_inputs(kind, context, stored);
  for (const Index row : excluded) {
    if (row < 0 || row >= inputs_.table.rows())
      throw InputError(
          fmt::format("--exclude has the row {}; give 0 to {}", row, inputs_.table.rows() - 1));
  }
  inputs_.excluded = united(inputs_.excluded, excluded);
  row_keys_ = row_keys(inputs_.table.features);
  experiment_ = make_experiment(kind, arguments_, inputs_, runtime);
  oracle_ = experiment_->identity().at(layout::option("oracle"));
  if (stored) resume(*stored, *path);
}

void Campaign::resume(const Document& stored, const std::string& path) {
  Identity identity = experiment_->identity();
  // An exempt entry need not agree with the file's.
  const auto exempt = [&](const layout::Text& field) { identity.erase(field); };
  if (kind_ != FileKind::kStream) exempt(layout::option("oracle"));
  if (kind_ == FileKind::kPairRun) exempt(layout::input("utilities"));
  if (kind_ == FileKind::kRun) {  // The first labels are the file's own.
    exempt(layout::input("labels"));
    exempt(layout::input("numbers"));
  }
  if (inputs_.learns_values()) {  // The numbers are kept, and are classed anew.
    exempt(layout::option("threshold"));
    exempt(layout::option("positive"));
  }
  exempt(layout::option("strategy"));
  check_identity(stored, path, identity);
  if (stored.get(layout::option("oracle")) == name_of(OracleKind::kInteractive))
    oracle_ = name_of(OracleKind::kInteractive);
  default_model_version_ = stored.get(layout::kDefaultModelVersion);
  if (default_model_version_ > kDefaultModelVersion)
    throw InputError(printable(path) + " was made by a later prospect; go on with that version");

  History history = load_history(stored);
  const Index taken = learned(stored, history);
  experiment_->restore(stored, history, taken);
  experiment_->revise(stored, history);
  for (Entry& entry : std::span(history).subspan(taken)) {
    if (entry.state == State::kLabelled) experiment_->learn(entry);
  }
  set_history(std::move(history));
}

std::vector<Pick> Campaign::ask(std::optional<Index> count) {
  std::vector<Pick> picks = experiment_->learner().ask(count);
  for (const Pick& pick : picks) history_.push_back({pick.query, pick.score});
  // The pool has just been predicted, so the risk costs next to nothing.
  if (Entry* last = last_label(); last != nullptr && std::isnan(last->risk))
    last->risk = learner().risk();
  return picks;
}

std::vector<Pick> Campaign::offer(const Context& context) {
  TableOptions columns = read_columns(arguments_);
  columns.reading.held = context.arguments.held();
  const Table table =
      read_other(context.arguments.operand("table"), inputs_, columns, context.console.notes());
  const Index budget = campaign_budget(arguments_);
  Learner next = learner();
  std::vector<Pick> picks;
  for (Index row = 0; row < table.rows(); ++row) {
    const bool spent = std::ssize(history_) + std::ssize(picks) >= budget;
    const Features rest{span_of(table.features).subspan(row * table.width()), table.width()};
    if (const auto pick = next.offer(rest, spent ? std::optional(false) : std::nullopt))
      picks.push_back(*pick);
  }
  experiment_->learner() = std::move(next);
  for (const Pick& pick : picks) history_.push_back({pick.query, pick.score});
  return picks;
}

void Campaign::tell(const std::vector<Query>& queries, const Texts& answers) {
  History history = history_;
  std::vector<Entry> labelled;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    Entry entry = take_entry(canonical(queries[i]), history);
    std::optional<std::string> label = answers.at(i);
    if (kind_ == FileKind::kPairRun) {
      if (entry.query != queries[i]) label = label == "a" ? "b" : "a";
    } else {
      try {
        label = experiment_->understand(entry, answers[i]);
      } catch (const InputError& error) {
        throw InputError(fmt::format("query {}: {}", i, error.what()));
      }
    }
    entry.state = label ? State::kLabelled : State::kFailed;
    entry.label = label.value_or("");
    entry.detail = answers[i];
    if (label) {
      entry.value = experiment_->value_of(answers[i]);
      labelled.push_back(entry);
    }
    insert_after_settled(std::move(entry), history);
  }
  History before = history_;
  set_history(std::move(history));
  try {
    experiment_->learn_together(labelled);
  } catch (...) {
    set_history(std::move(before));
    throw;
  }
}

void Campaign::set_aside(const std::vector<Query>& queries, bool crashed) {
  History history = history_;
  for (const Query& query : queries) {
    Entry entry = take_entry(canonical(query), history);
    entry.state = State::kFailed;
    entry.failed_calls = crashed ? 1 : 0;
    insert_after_settled(std::move(entry), history);
  }
  set_history(std::move(history));
}

Rows Campaign::draw_audit(Index size) {
  if (kind_ != FileKind::kRun) throw InputError("an audit draws the rows of a pool");
  Rows taken;
  for (const Entry& entry : history_) taken.push_back(entry.query.rows[0]);
  const Rows open = without(inputs_.open_rows(), united(taken, {}));
  if (size < 1 || size > std::ssize(open))
    throw InputError(
        fmt::format("size is {}, but {} rows are left; give 1 to that", size, open.size()));
  Rows rows = prospect::draw_audit(
      open, size, stream_seed(inputs_.options.seed, "open rows", std::ssize(open)));
  std::vector<Query> queries(rows.size());
  std::ranges::transform(rows, queries.begin(), Query::row);
  set_aside(queries, false);
  return rows;
}

void Campaign::set_pending(const std::vector<Query>& queries) {
  History history = history_;
  History waiting;
  for (const Query& query : queries) waiting.push_back(take_entry(canonical(query), history));
  history.resize(settled(history));
  std::ranges::copy(waiting, std::back_inserter(history));
  set_history(std::move(history));
}

void Campaign::undo() {
  Entry* last = last_label();
  if (last == nullptr) throw InputError("no answer has been told, so there is none to take back");
  const Entry waiting = last->unanswered();
  History history = history_;
  history.erase(history.begin() + (last - history_.data()));
  insert_after_settled(waiting, history);
  if (last->teaches()) experiment_->learner().undo();
  undone_.push_back(*last);
  set_history(std::move(history));
}

Share Campaign::share() {
  if (!inputs_.learns_values() || !inputs_.has_classes())
    throw InputError("a share needs a model of numeric answers; give --threshold");
  Entry* last = last_label();
  if (last == nullptr) return learner().share();
  if (std::isnan(last->share)) experiment_->set_figures(*last);
  return {last->share, last->share_low, last->share_high, last->sample_error};
}

SavedModel Campaign::model() const {
  SavedModel model = saved_model_of(inputs_, learner(), arguments_);
  model.classes = classes();
  model.repeats = repeat_rate(row_keys_, fitted_rows(learner()));
  return model;
}

void Campaign::save(const std::string& path, const std::string& keywords, bool for_report) {
  check_writable(path);
  const WriteLock lock(path);
  check_replaceable(path, kind_);
  require_no_other_answers(path, history_, undone_);

  // tell() sets no figures, so a search's running count of positives is filled in here.
  double found = 0;
  for (Entry& entry : history_) {
    if (inputs_.finds() && entry.teaches())
      entry.found = found +=
          classes().classify(entry.label) == inputs_.options.positive_class.value_or(1) ? 1 : 0;
  }
  if (Entry* last = last_label()) experiment_->set_figures(*last);

  Document document(kind_);
  document.set(layout::kReadingRules, inputs_.table.reading.rules);
  document.set(layout::kDefaultModelVersion, default_model_version_);
  document.set(layout::kPythonKeywords, keywords);
  for (const auto& [field, value] : experiment_->identity()) document.set(field, value);
  document.set(layout::option("oracle"), oracle_);
  document.set(layout::kBudget, campaign_budget(arguments_));
  store_history(history_, document);
  experiment_->store(document, for_report);
  document.write(path, true);
}

Query Campaign::canonical(Query query) const {
  if (kind_ == FileKind::kPairRun) std::ranges::sort(query.rows);
  if (kind_ != FileKind::kStream) return query;
  for (const Entry& entry : history_) {
    if (entry.query.rows == query.rows) return entry.query;
  }
  throw InputError(
      fmt::format("row {} of the stream was not accepted; give a number that offer() returned",
                  fmt::join(query.rows, " ")));
}

Entry Campaign::take_entry(const Query& query, History& history) {
  const auto open = std::ranges::find_if(history, [&](const Entry& entry) {
    return entry.state != State::kLabelled && entry.query == query;
  });
  if (open == history.end()) return {query};
  Entry entry = open->state == State::kWaiting ? *open : open->unanswered();
  history.erase(open);
  return entry;
}

void Campaign::set_history(History history) {
  try {
    experiment_->share_open_queries(history);
  } catch (const InputError&) {
    experiment_->share_open_queries(history_);
    throw;
  }
  history_ = std::move(history);
}

Entry* Campaign::last_label() {
  const auto last =
      std::ranges::find(history_.rbegin(), history_.rend(), State::kLabelled, &Entry::state);
  return last == history_.rend() ? nullptr : &*last;
}

}  // namespace prospect::python
