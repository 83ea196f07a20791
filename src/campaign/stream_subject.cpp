#include "campaign/stream_subject.hpp"

#include <fmt/core.h>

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
  first_row_ = stored.get<std::string>("stream/first_row");
  const auto& texts = stored.get<Texts>("stream/held_texts");
  const auto& labels = stored.get<Texts>("stream/held_labels");
  const Rows& rows = stored.array<Index>("stream/held_rows", std::ssize(texts)).values;
  stored.require(labels.size() == texts.size(), "stream/held_labels");
  for (std::size_t i = 0; i < rows.size(); ++i) held_[rows[i]] = {texts[i], labels[i]};
  for (const Entry& entry : history) {
    stored.require(entry.query.rows.size() == 1, "history/rows");
    accepted_.push_back(entry.query.rows[0]);
  }
  std::ranges::sort(accepted_);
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
  document.set("stream/first_row", first_row_);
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

std::optional<Entry> StreamSubject::advance(const std::optional<Matrix>& waiting) {
  const Arrival& next = arrivals_.ahead()[0];
  if (next.answers) {
    const Arrival late = arrivals_.take();
    const auto call = calls_.find(*late.answers);
    if (call != calls_.end()) {
      check_label(late);
      ready_.push_back({is_missing(late.label) ? Answer::Kind::kSkip : Answer::Kind::kLabel,
                        late.label, "", call->second});
      calls_.erase(call);
    } else if (!next_ || *next_ >= gate_.seen() ||
               !std::ranges::binary_search(accepted_, *late.answers)) {
      remarks_(fmt::format("{}: no label of row {} is awaited, so this one is not used", late.place,
                           *late.answers));
    }
    return {};
  }

  if (!next_) {
    const std::string first = fingerprint(next.features);
    if (gate_.seen() == 0) first_row_ = first;
    next_ = first == first_row_ ? 0 : gate_.seen();
    if (gate_.seen() > 0)
      remarks_(fmt::format("{} rows were decided before; this input starts at row {}", gate_.seen(),
                           *next_));
  }
  const Index row = *next_;
  std::optional<Entry> entry;
  if (row == gate_.seen() && waiting) {
    const auto [score, beaten] = gate_.rank(
        strategy(), learner(), [this] { return rows_ahead(); }, *waiting);
    if (beaten < pace_.share(row, std::ssize(accepted_))) {
      if (options().oracle == "stream") check_label(next);
      entry = Entry{{{row}, {next.features.begin(), next.features.end()}}, score};
      accepted_.push_back(row);
      held_[row] = {next.text, next.label};
      gate_.forget_scores();
    }
  }
  if (row == gate_.seen())
    gate_.pass(inputs().scaling.apply(next.features.transpose()).row(0), learner());
  verdicts_((*next_)++, arrivals_.take().id, std::ranges::binary_search(accepted_, row));
  return entry;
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
