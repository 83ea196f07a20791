#include "campaign/stream_subject.hpp"

#include <fmt/core.h>

#include "core/fingerprint.hpp"
#include "core/stop.hpp"
#include "core/text.hpp"

namespace prospect {

StreamSubject::StreamSubject(const Inputs& inputs, Arrivals& arrivals, const Pace& pace,
                             VerdictSink& verdicts, const AnswerOptions& options,
                             Dispatcher& dispatcher, const Notes& notes)
    : ClassifierSubject(inputs, inputs.point_learner(dispatcher, notes), options, dispatcher,
                        notes),
      arrivals_(arrivals),
      pace_(pace),
      verdicts_(verdicts),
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
  numbering_.restore(stored, gate_.seen());
  resumed_ = true;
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
  numbering_.store(document, reserving_);
  document.set("stream/held_rows", Array<Index>{rows});
  document.set("stream/held_texts", texts);
  document.set("stream/held_labels", labels);
}

void StreamSubject::saved() {
  if (!std::exchange(opened_, true)) numbering_.mark_used(verdicts_.open(resumed_));
  numbering_.confirm(reserving_);
  if (const auto verdict = std::exchange(unsaved_, {})) verdicts_.write(*verdict);
  verdicts_.flush();
}

void StreamSubject::save_and_reserve() {
  reserving_ = true;
  save_();
  reserving_ = false;
}

bool StreamSubject::has_next() {
  if (unsaved_) save_();
  try {
    throw_if_stopped();
    return !arrivals_.ahead().empty();
  } catch (const std::exception&) {
    save_();
    throw;
  }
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

// A replay that runs past the end of its earlier input meets the start of the next one. The rows
// from there on are that input again, a later one, or new.
Index StreamSubject::position_of(const Arrival& arrival) {
  if (next_ && !numbering_.starts_input(*next_)) return *next_;
  const Index position =
      numbering_.locate(fingerprint(arrival.features), next_.value_or(0), gate_.seen());
  if (const Index row = numbering_.number(position); !next_ && gate_.seen() + row > 0)
    remarks_(
        fmt::format("{} rows were decided before; this input starts at row {}", gate_.seen(), row));
  return position;
}

void StreamSubject::check_repeat(Index position, const Arrival& arrival) const {
  const Index row = numbering_.number(position);
  const auto accepted = accepted_.find(row);
  if (accepted != accepted_.end() ? std::ranges::equal(accepted->second, arrival.features)
                                  : gate_.may_have_seen(position, scaled(arrival)))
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

  const Index position = position_of(next);
  const Index row = numbering_.number(position);
  next_ = position + 1;
  std::optional<Entry> entry;
  repeats_ = position < gate_.seen();
  if (repeats_) {
    check_repeat(position, next);
    if (calls_.contains(row) && !is_missing(next.label)) take_label(row, next);
  } else {
    if (waiting) entry = consider(next, *waiting);
    gate_.pass(scaled(next), learner());
  }
  numbering_.mark_used(row + 1);
  Verdict verdict{row, arrivals_.take().id, accepted_.contains(row)};
  if (entry) {
    verdicts_.flush();
    unsaved_ = std::move(verdict);  // The loop saves once the entry is in its history.
  } else {
    if (!numbering_.is_saved(row)) save_and_reserve();
    verdicts_.write(verdict);
  }
  return entry;
}

std::optional<Entry> StreamSubject::consider(const Arrival& next, const Matrix& waiting) {
  const Index row = numbering_.number(gate_.seen());
  const auto [score, beaten] = gate_.rank(
      strategy(), learner(), [this] { return rows_ahead(); }, waiting);
  // A verdict that a killed start wrote beyond its last save stands.
  const bool worthwhile = beaten < pace_.share(gate_.seen(), std::ssize(accepted_));
  if (!verdicts_.earlier(row).value_or(worthwhile)) return {};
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
  while (ready_.empty() && has_next()) {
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
  while (has_next()) advance({});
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
  while (ready_.empty() && has_next()) advance({});
  if (ready_.empty()) {
    for (const auto& [row, call] : std::exchange(calls_, {}))
      ready_.push_back({Answer::Kind::kQuit, "", "", call});
  }
  return std::exchange(ready_, {});
}

}  // namespace prospect
