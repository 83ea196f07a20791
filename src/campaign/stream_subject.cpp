#include "campaign/stream_subject.hpp"

#include <fmt/core.h>

#include "core/fingerprint.hpp"
#include "core/text.hpp"

namespace prospect {

StreamSubject::StreamSubject(const Inputs& inputs, Arrivals& arrivals, const Pace& pace,
                             Verdicts verdicts, const AnswerOptions& options,
                             Dispatcher& dispatcher, const Notes& notes)
    : ClassifierSubject(inputs, inputs.point_learner(dispatcher, notes), options, dispatcher,
                        notes),
      arrivals_(arrivals),
      pace_(pace),
      verdicts_(std::move(verdicts)),
      remarks_(notes),
      gate_(inputs, dispatcher) {}

Identity StreamSubject::identity() const {
  Identity identity = ClassifierSubject::identity();
  identity["options/rate"] = pace_.length ? "" : fmt::format("{}", pace_.rate);
  identity["options/length"] = pace_.length ? std::to_string(*pace_.length) : "";
  return identity;
}

void StreamSubject::start() {
  ClassifierSubject::start();
  gate_.aim(learner());
}

void StreamSubject::restore(const Document& stored, const History& history, Index learned) {
  ClassifierSubject::restore(stored, history, learned);
  gate_.restore(stored, learner());
  first_rows_ = stored.get<Texts>("stream/first_rows");
  starts_ = stored.array<Index>("stream/starts", std::ssize(first_rows_)).values;
  for (const Index start : starts_)
    stored.require(start >= 0 && start <= gate_.seen(), "stream/starts");
  const auto& texts = stored.get<Texts>("stream/held_texts");
  const auto& labels = stored.get<Texts>("stream/held_labels");
  const Rows& rows = stored.array<Index>("stream/held_rows", std::ssize(texts)).values;
  stored.require(labels.size() == texts.size(), "stream/held_labels");
  for (std::size_t i = 0; i < rows.size(); ++i) held_[rows[i]] = {texts[i], labels[i]};
  for (const Entry& entry : history) {
    stored.require(entry.query.rows.size() == 1, "history/rows");
    accepted_[entry.query.rows[0]] = entry.query.parameters;
  }
}

void StreamSubject::store(Document& document, bool last) {
  ClassifierSubject::store(document, last);
  gate_.store(document);
  Rows rows;
  Texts texts;
  Texts labels;
  for (const auto& [row, held] : held_) {
    rows.push_back(row);
    texts.push_back(held.text);
    labels.push_back(held.label);
  }
  document.set("stream/first_rows", first_rows_);
  document.set("stream/starts", Array<Index>{starts_});
  document.set("stream/held_rows", Array<Index>{rows});
  document.set("stream/held_texts", texts);
  document.set("stream/held_labels", labels);
}

Matrix StreamSubject::rows_ahead() {
  const std::deque<Arrival>& ahead = arrivals_.ahead();
  const auto end =
      std::ranges::find_if(ahead, [](const Arrival& one) { return one.answers.has_value(); });
  Matrix rows(end - ahead.begin(), ahead[0].features.size());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = ahead[i].features;
  return inputs().scaling.apply(std::move(rows));
}

void StreamSubject::check_label(const Arrival& arrival) const {
  try {
    if (!is_missing(arrival.label)) static_cast<void>(understand({}, arrival.label));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arrival.place, error.what()));
  }
}

// A slip in one answer must not end a live stream.
void StreamSubject::take_label(Index row, const Arrival& arrival) try {
  check_label(arrival);
  ready_.push_back({is_missing(arrival.label) ? Answer::Kind::kSkip : Answer::Kind::kLabel,
                    arrival.label, "", calls_.at(row)});
  calls_.erase(row);
} catch (const InputError& error) {
  remarks_(fmt::format("{}. The label of row {} is still awaited", error.what(), row));
}

Index StreamSubject::first_number(const Arrival& first) {
  const std::string mark = fingerprint(first.features);
  const auto known = std::ranges::find(first_rows_, mark) - first_rows_.begin();
  if (known == std::ssize(starts_)) {
    first_rows_.push_back(mark);
    starts_.push_back(gate_.seen());
  }
  if (gate_.seen() > 0)
    remarks_(fmt::format("{} rows were decided before; this input starts at row {}", gate_.seen(),
                         starts_[known]));
  return starts_[known];
}

void StreamSubject::check_repeat(Index row, const Arrival& arrival) const {
  const auto accepted = accepted_.find(row);
  if (accepted != accepted_.end() ? std::ranges::equal(accepted->second, arrival.features)
                                  : gate_.may_have_seen(row, scaled(arrival)))
    return;
  throw InputError(fmt::format(
      "{}: this input starts like an earlier one, but its row {} differs; if it is a new one, "
      "leave out its first row",
      arrival.place, row));
}

Vector StreamSubject::scaled(const Arrival& arrival) const {
  return inputs().scaling.apply(arrival.features.transpose()).row(0);
}

std::optional<Entry> StreamSubject::advance(const std::optional<Matrix>& waiting) {
  const Arrival& next = arrivals_.ahead()[0];
  if (next.answers) {
    const Arrival late = arrivals_.take();
    const Index row = *late.answers;
    const bool repeated = repeats_ && accepted_.contains(row);
    if (calls_.contains(row)) {
      take_label(row, late);
    } else if (!repeated) {
      remarks_(fmt::format("{}: no label of row {} is awaited, so this one is not used", late.place,
                           row));
    }
    return {};
  }

  if (!next_) next_ = first_number(next);
  const Index row = *next_;
  std::optional<Entry> entry;
  repeats_ = row < gate_.seen();
  if (repeats_) {
    check_repeat(row, next);
    if (calls_.contains(row) && !is_missing(next.label)) take_label(row, next);
  } else {
    if (waiting) entry = consider(next, *waiting);
    gate_.pass(scaled(next), learner());
  }
  verdicts_((*next_)++, arrivals_.take().id, accepted_.contains(row));
  return entry;
}

std::optional<Entry> StreamSubject::consider(const Arrival& next, const Matrix& waiting) {
  const Index row = gate_.seen();
  const auto [score, beaten] = gate_.rank(
      strategy(), learner(), [this] { return rows_ahead(); }, waiting);
  if (beaten >= pace_.share(row, std::ssize(accepted_))) return {};
  if (options().oracle == "stream") check_label(next);
  accepted_[row].assign(next.features.begin(), next.features.end());
  held_[row] = {next.text, next.label};
  gate_.forget_scores();
  return Entry{{{row}, accepted_[row]}, score};
}

std::vector<Entry> StreamSubject::choose(const History& history) {
  const Matrix waiting =
      inputs().scaling.apply(points_of(history, inputs().scaling.offset.size(), false));
  gate_.forget_scores();
  while (ready_.empty() && !arrivals_.ahead().empty()) {
    if (const auto entry = advance(waiting)) return {*entry};
  }
  return {};
}

Question StreamSubject::pose(const Entry& entry) {
  const Index row = entry.query.rows[0];
  return appraise(entry.query, fmt::format("row-{}", row), held_[row].text,
                  {fmt::format("PROSPECT_ROW={}", row)});
}

void StreamSubject::learn(Entry& entry) {
  ClassifierSubject::learn(entry);
  held_.erase(entry.query.rows[0]);
}

void StreamSubject::finish() {
  while (!arrivals_.ahead().empty()) advance({});
}

void StreamSubject::ask(const std::string& call, const Question& question) {
  const Index row = question.query.rows[0];
  if (const std::string& label = held_[row].label; is_missing(label)) {
    calls_[row] = call;
  } else {
    ready_.push_back({Answer::Kind::kLabel, label, "", call});
  }
}

// The loop waits here only once it may accept no more, or the stream has ended.
std::vector<Answer> StreamSubject::answers() {
  while (ready_.empty() && !arrivals_.ahead().empty()) advance({});
  if (ready_.empty()) {
    for (const auto& [row, call] : std::exchange(calls_, {}))
      ready_.push_back({Answer::Kind::kQuit, "", "", call});
  }
  return std::exchange(ready_, {});
}

}  // namespace prospect
