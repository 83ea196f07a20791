#include "run/stream_experiment.hpp"

#include <fmt/format.h>

#include "base/fingerprint.hpp"
#include "base/stop.hpp"
#include "base/text.hpp"
#include "model/features.hpp"
#include "model/fitted_model.hpp"

namespace prospect {

Learner take_stream_learner(Inputs& inputs, StreamSpace pace, const Runtime& runtime) {
  Problem problem = inputs.take_problem();
  pace.sample = std::move(std::get<PoolSpace>(problem.space).pool);
  problem.space = std::move(pace);
  return Learner(std::move(problem), inputs.options, runtime);
}

Identity identify(const StreamSpace& pace) {
  return {{layout::option("rate"), pace.length > 0 ? "" : fmt::format("{}", pace.rate)},
          {layout::option("length"), pace.length > 0 ? std::to_string(pace.length) : ""}};
}

StreamExperiment::StreamExperiment(Inputs& inputs, StreamReader& reader, const StreamSpace& pace,
                                   VerdictSink& verdicts, const AnswerOptions& options,
                                   const Runtime& runtime)
    : LearnerExperiment(inputs, take_stream_learner(inputs, pace, runtime), options, runtime.notes),
      reader_(reader),
      pace_(pace),
      verdicts_(verdicts),
      columns_(std::ssize(inputs.table.feature_names())) {}

Identity StreamExperiment::identity() const {
  Identity identity = LearnerExperiment::identity();
  identity.merge(identify(pace_));
  return identity;
}

bool StreamExperiment::is_sound(const Query& query) const {
  return query.rows.size() == 1 && std::ssize(query.point) == columns_;
}

void StreamExperiment::restore(const Document& stored, const History& history, Index learned) {
  LearnerExperiment::restore(stored, history, learned);
  stored_ = learner().snapshot().fit;
  numbering_.restore(stored, learner().seen());
  const auto& texts = stored.get(layout::stream::kHeldTexts);
  const auto& labels = stored.list(layout::stream::kHeldLabels, std::ssize(texts));
  const Rows& rows = stored.list(layout::stream::kHeldRows, std::ssize(texts));
  for (std::size_t i = 0; i < rows.size(); ++i) held_[rows[i]] = {texts[i], labels[i]};
  for (const Entry& entry : history) accepted_[entry.query.rows[0]] = entry.query.point;
}

void StreamExperiment::store(Document& document, bool last) {
  LearnerExperiment::store(document, last);

  Rows rows;
  Texts texts;
  Texts labels;
  for (const auto& [row, held] : held_) {
    rows.push_back(row);
    texts.push_back(held.text);
    labels.push_back(held.label);
  }
  numbering_.store(document, reserving_);
  document.set(layout::stream::kHeldRows, {rows});
  document.set(layout::stream::kHeldTexts, texts);
  document.set(layout::stream::kHeldLabels, labels);
}

void StreamExperiment::saved() {
  if (!std::exchange(opened_, true)) numbering_.mark_used(verdicts_.open(stored_ != nullptr));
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
  const auto end = std::ranges::find_if(
      ahead, [](const StreamLine& one) { return one.answered_row.has_value(); });
  Matrix rows(end - ahead.begin(), ahead[0].features.size());
  for (Index i = 0; i < rows.rows(); ++i) rows.row(i) = ahead[i].features;
  return rows;
}

void StreamExperiment::check_label(const StreamLine& line) const {
  try {
    if (!is_missing(line.label)) static_cast<void>(understand({}, line.label));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", line.place, error.what()));
  }
}

// A slip in one answer must not end a live stream.
void StreamExperiment::take_label(Index row, const StreamLine& line) try {
  check_label(line);
  ready_.push_back({is_missing(line.label) ? Reply::Kind::kSkip : Reply::Kind::kLabel, line.label,
                    "", calls_.at(row)});
  calls_.erase(row);
} catch (const InputError& error) {
  notes()(fmt::format("{}. The label of row {} is still awaited", error.what(), row));
}

// A replay that runs past the end of its earlier input meets the start of the next one. The rows
// from there on are that input again, a later one, or new.
Index StreamExperiment::position_of(const StreamLine& line) {
  if (next_ && !numbering_.starts_input(*next_)) return *next_;
  const Index position =
      numbering_.locate(fingerprint(line.features), next_.value_or(0), learner().seen());
  if (const Index row = numbering_.number(position); !next_ && learner().seen() + row > 0)
    notes()(fmt::format("{} rows were decided before; this input starts at row {}",
                        learner().seen(), row));
  return position;
}

void StreamExperiment::check_repeat(Index position, const StreamLine& line) const {
  const Index row = numbering_.number(position);
  const auto accepted = accepted_.find(row);
  if (accepted != accepted_.end()
          ? std::ranges::equal(accepted->second, line.features)
          : stored_->stream->may_have_seen(position,
                                           stored_->scaling->apply(line.features.transpose())))
    return;
  throw InputError(fmt::format(
      "{}: this input starts like an earlier one, but its row {} differs; if it is a new one, "
      "leave out its first row",
      line.place, row));
}

std::optional<Entry> StreamExperiment::advance(bool may_accept) {
  const StreamLine& next = reader_.ahead()[0];
  if (next.answered_row) {
    const StreamLine late = reader_.take();
    const Index row = *late.answered_row;
    const bool repeated = repeats_ && accepted_.contains(row);
    if (calls_.contains(row)) {
      take_label(row, late);
    } else if (!repeated) {
      notes()(fmt::format("{}: no label of row {} is awaited, so this one is not used", late.place,
                          row));
    }
    return {};
  }

  const Index position = position_of(next);
  const Index row = numbering_.number(position);
  next_ = position + 1;
  std::optional<Entry> entry;
  repeats_ = position < learner().seen();
  if (repeats_) {
    check_repeat(position, next);
    if (calls_.contains(row) && !is_missing(next.label)) take_label(row, next);
  } else {
    entry = consider(next, may_accept);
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

std::optional<Entry> StreamExperiment::consider(const StreamLine& next, bool may_accept) {
  const Index row = numbering_.number(learner().seen());
  // A verdict that a killed start wrote beyond its last save stands.
  const std::optional<Pick> pick = may_accept
                                       ? learner().offer(lent(rows_ahead()), verdicts_.earlier(row))
                                       : learner().offer({span_of(next.features), columns_}, false);
  if (!pick) return {};
  if (options().oracle == OracleKind::kStream) check_label(next);
  accepted_[row] = pick->query.point;
  held_[row] = {next.text, next.label};
  return Entry{{{row}, accepted_[row]}, pick->score};
}

std::vector<Entry> StreamExperiment::choose(const History& history) {
  share_open_queries(history);
  while (ready_.empty() && has_next()) {
    if (const auto entry = advance(true)) return {*entry};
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
  while (has_next()) advance(false);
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
  while (ready_.empty() && has_next()) advance(false);
  if (ready_.empty()) {
    for (const auto& [row, call] : std::exchange(calls_, {}))
      ready_.push_back({Reply::Kind::kQuit, "", "", call});
  }
  return std::exchange(ready_, {});
}

}  // namespace prospect
