#include "run/stream_experiment.hpp"

#include <fmt/core.h>

#include "base/fingerprint.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"

namespace prospect {

StreamExperiment::StreamExperiment(const Inputs& inputs, StreamReader& reader, const Pace& pace,
                                   VerdictSink& verdicts, const AnswerOptions& options,
                                   Dispatcher& dispatcher, const Notes& notes)
    : LearnerExperiment(inputs, inputs.point_learner(dispatcher, notes), options, dispatcher,
                        notes),
      reader_(reader),
      pace_(pace),
      verdicts_(verdicts),
      remarks_(notes),
      selector_(inputs, dispatcher) {}

Identity StreamExperiment::identity() const {
  Identity identity = LearnerExperiment::identity();
  identity["options/rate"] = pace_.length ? "" : fmt::format("{}", pace_.rate);
  identity["options/length"] = pace_.length ? std::to_string(*pace_.length) : "";
  return identity;
}

void StreamExperiment::start() {
  LearnerExperiment::start();
  selector_.aim(learner());
}

void StreamExperiment::restore(const Document& stored, const History& history, Index learned) {
  LearnerExperiment::restore(stored, history, learned);
  selector_.restore(stored, learner());
  numbering_.restore(stored, selector_.seen());
  resumed_ = true;
  const auto& texts = stored.get<Texts>("stream/held_texts");
  const auto& labels = stored.get<Texts>("stream/held_labels");
  const Rows& rows = stored.array<Index>("stream/held_rows", std::ssize(texts)).values;
  stored.require(labels.size() == texts.size(), "stream/held_labels");
  for (std::size_t i = 0; i < rows.size(); ++i) held_[rows[i]] = {texts[i], labels[i]};
  for (const Entry& entry : history) {
    stored.require(entry.query.rows.size() == 1, "history/rows");
    accepted_[entry.query.rows[0]] = entry.query.point;
  }
}

void StreamExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);
  selector_.store(document);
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

void StreamExperiment::saved() {
  if (!std::exchange(opened_, true)) numbering_.mark_used(verdicts_.open(resumed_));
  numbering_.confirm(reserving_);
  if (const auto verdict = std::exchange(unsaved_, {})) verdicts_.write(*verdict);
  verdicts_.flush();
}

void StreamExperiment::save_and_reserve() {
  reserving_ = true;
  save_();
  reserving_ = false;
}

bool StreamExperiment::has_next() {
  if (unsaved_) save_();
  try {
    throw_if_stopped();
    return !reader_.ahead().empty();
  } catch (const std::exception&) {
    save_();
    throw;
  }
}

Matrix StreamExperiment::rows_ahead() {
  const std::deque<StreamLine>& ahead = reader_.ahead();
  const auto end =
      std::ranges::find_if(ahead, [](const StreamLine& one) { return one.answers.has_value(); });
  Matrix rows(end - ahead.begin(), ahead[0].features.size());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = ahead[i].features;
  return inputs().scaling.apply(std::move(rows));
}

void StreamExperiment::check_label(const StreamLine& arrival) const {
  try {
    if (!is_missing(arrival.label)) static_cast<void>(understand({}, arrival.label));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", arrival.place, error.what()));
  }
}

// A slip in one answer must not end a live stream.
void StreamExperiment::take_label(Index row, const StreamLine& arrival) try {
  check_label(arrival);
  ready_.push_back({is_missing(arrival.label) ? Reply::Kind::kSkip : Reply::Kind::kLabel,
                    arrival.label, "", calls_.at(row)});
  calls_.erase(row);
} catch (const InputError& error) {
  remarks_(fmt::format("{}. The label of row {} is still awaited", error.what(), row));
}

// A replay that runs past the end of its earlier input meets the start of the next one. The rows
// from there on are that input again, a later one, or new.
Index StreamExperiment::position_of(const StreamLine& arrival) {
  if (next_ && !numbering_.starts_input(*next_)) return *next_;
  const Index position =
      numbering_.locate(fingerprint(arrival.features), next_.value_or(0), selector_.seen());
  if (const Index row = numbering_.number(position); !next_ && selector_.seen() + row > 0)
    remarks_(fmt::format("{} rows were decided before; this input starts at row {}",
                         selector_.seen(), row));
  return position;
}

void StreamExperiment::check_repeat(Index position, const StreamLine& arrival) const {
  const Index row = numbering_.number(position);
  const auto accepted = accepted_.find(row);
  if (accepted != accepted_.end() ? std::ranges::equal(accepted->second, arrival.features)
                                  : selector_.may_have_seen(position, scaled(arrival)))
    return;
  throw InputError(fmt::format(
      "{}: this input starts like an earlier one, but its row {} differs; if it is a new one, "
      "leave out its first row",
      arrival.place, row));
}

Vector StreamExperiment::scaled(const StreamLine& arrival) const {
  return inputs().scaling.apply(arrival.features.transpose()).row(0);
}

std::optional<Entry> StreamExperiment::advance(const std::optional<Matrix>& waiting) {
  const StreamLine& next = reader_.ahead()[0];
  if (next.answers) {
    const StreamLine late = reader_.take();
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
  repeats_ = position < selector_.seen();
  if (repeats_) {
    check_repeat(position, next);
    if (calls_.contains(row) && !is_missing(next.label)) take_label(row, next);
  } else {
    if (waiting) entry = consider(next, *waiting);
    selector_.pass(scaled(next), learner());
  }
  numbering_.mark_used(row + 1);
  Verdict verdict{row, reader_.take().id, accepted_.contains(row)};
  if (entry) {
    verdicts_.flush();
    unsaved_ = std::move(verdict);  // The loop saves once the entry is in its history.
  } else {
    if (!numbering_.is_saved(row)) save_and_reserve();
    verdicts_.write(verdict);
  }
  return entry;
}

std::optional<Entry> StreamExperiment::consider(const StreamLine& next, const Matrix& waiting) {
  const Index row = numbering_.number(selector_.seen());
  const auto [score, beaten] = selector_.rank(
      strategy(), learner(), [this] { return rows_ahead(); }, waiting);
  // A verdict that a killed start wrote beyond its last save stands.
  const bool worthwhile = beaten < pace_.share(selector_.seen(), std::ssize(accepted_));
  if (!verdicts_.earlier(row).value_or(worthwhile)) return {};
  if (options().oracle == "stream") check_label(next);
  accepted_[row].assign(next.features.begin(), next.features.end());
  held_[row] = {next.text, next.label};
  selector_.forget_scores();
  return Entry{{{row}, accepted_[row]}, score};
}

std::vector<Entry> StreamExperiment::choose(const History& history) {
  const Matrix waiting =
      inputs().scaling.apply(points_of(history, inputs().scaling.offset.size(), false));
  selector_.forget_scores();
  while (ready_.empty() && has_next()) {
    if (const auto entry = advance(waiting)) return {*entry};
  }
  return {};
}

Question StreamExperiment::pose(const Entry& entry) {
  const Index row = entry.query.rows[0];
  return appraise(entry.query, fmt::format("row-{}", row), held_[row].text,
                  {fmt::format("PROSPECT_ROW={}", row)});
}

void StreamExperiment::learn(Entry& entry) {
  LearnerExperiment::learn(entry);
  held_.erase(entry.query.rows[0]);
}

void StreamExperiment::finish() {
  while (has_next()) advance({});
}

void StreamExperiment::ask(const std::string& call, const Question& question) {
  const Index row = question.query.rows[0];
  if (const std::string& label = held_[row].label; is_missing(label)) {
    calls_[row] = call;
  } else {
    ready_.push_back({Reply::Kind::kLabel, label, "", call});
  }
}

// The loop waits here only once it may accept no more, or the stream has ended.
std::vector<Reply> StreamExperiment::answers() {
  while (ready_.empty() && has_next()) advance({});
  if (ready_.empty()) {
    for (const auto& [row, call] : std::exchange(calls_, {}))
      ready_.push_back({Reply::Kind::kQuit, "", "", call});
  }
  return std::exchange(ready_, {});
}

}  // namespace prospect
